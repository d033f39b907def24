#include "problem/refuse.hpp"

#include <oblong/error.hpp>

namespace oblong::detail {
namespace {

std::string describe(const Operand& operand) {
  const std::string label = operand.label(operand.view);
  return operand.role + (label.empty() ? " (no label)" : " \"" + label + "\"") + " is " +
         std::to_string(operand.rows) + " x " + std::to_string(operand.cols);
}

}  // namespace

void refuse(const Call& call, const std::string& cause) {
  // An operand that serves twice is named once.
  std::string operands = describe(call.a);
  if (call.operation != Operation::gram) operands += ", " + describe(call.b);
  if (call.operation != Operation::in_place) operands += ", " + describe(call.c);
  throw Error(call.name + (": " + cause) + ". " + operands + ".");
}

}  // namespace oblong::detail
