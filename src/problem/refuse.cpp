#include "problem/refuse.hpp"

#include <oblong/error.hpp>

namespace oblong::detail {
namespace {

std::string describe(const char* role, const Operand& operand) {
  const std::string label = operand.label(operand.view);
  return role + (label.empty() ? " (no label)" : " \"" + label + "\"") + " is " +
         std::to_string(operand.rows) + " x " + std::to_string(operand.cols);
}

}  // namespace

void refuse(const Call& call, const std::string& cause) {
  throw Error(call.name + (": " + cause) + ". " + describe("A", call.a) + ", " +
              describe("B", call.b) + ", " + describe("C", call.c) + ".");
}

}  // namespace oblong::detail
