#include "problem/refuse.hpp"

#include <oblong/error.hpp>

namespace oblong::detail {
namespace {

std::string describe(const Operand& operand) {
  std::string text = operand.role;
  if (operand.label != nullptr) {
    const std::string label = operand.label(operand.view);
    text += label.empty() ? " (no label)" : " \"" + label + "\"";
  }
  for (int i = 0; i < operand.rank; ++i)
    text += (i == 0 ? " is " : " x ") + std::to_string(operand.extents[i]);
  return operand.rank == 0 ? text + " has no indices" : text;
}

}  // namespace

void refuse(const Call& call, const std::string& cause) {
  // An operand that serves twice is named once.
  std::string operands = describe(call.a);
  if (!is_gram(call.operation)) operands += ", " + describe(call.b);
  if (call.operation != Operation::in_place) operands += ", " + describe(call.c);
  throw Error(call.name + (": " + cause) + ". " + operands + ".");
}

}  // namespace oblong::detail
