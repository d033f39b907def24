#include "problem/refuse.hpp"

#include <array>
#include <charconv>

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

std::string message_of(const Call& call, const std::string& cause) {
  // An operand that serves twice is named once.
  std::string operands = describe(call.a);
  if (!is_gram(call.operation)) operands += ", " + describe(call.b);
  if (call.operation != Operation::in_place) operands += ", " + describe(call.c);
  if (call.more != nullptr)
    operands += ", " + describe(call.more[0]) + ", " + describe(call.more[1]);
  return call.name + (": " + cause) + ". " + operands + ".";
}

void refuse(const Call& call, const std::string& cause) {
  throw Refusal(message_of(call, cause), cause);
}

std::string cause_of(const Unfit& unfit) {
  std::array<char, 32> text{};
  char* end = std::to_chars(text.data(), text.data() + text.size(), unfit.value).ptr;
  return unfit.name + (" is " + std::string(text.data(), end)) +
         ", which a sum of these integers cannot hold";
}

}  // namespace oblong::detail
