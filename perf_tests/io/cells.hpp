// Reads a word that must be one of a few, and refuses a cell by its column's name.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "io/text.hpp"

namespace oblong::bench {

[[noreturn]] inline void reject(const char* column, const std::string& cell,
                                const std::string& wanted) {
  throw std::invalid_argument(std::string(column) + " is \"" + cell + "\", but must be " + wanted);
}

/// In any case. The first choice is the default.
inline std::string parse_choice(const char* column, const std::string& cell,
                                const std::vector<std::string>& choices) {
  for (const std::string& choice : choices) {
    if (cell.empty() || in_lower_case(cell) == in_lower_case(choice)) return choice;
  }
  reject(column, cell, "one of " + joined(choices, ", "));
}

}  // namespace oblong::bench
