// How much workspace a call may take where that is faster.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <oblong/error.hpp>
#include <oblong/options.hpp>
#include <string>

#include "plan/byte_size.hpp"
#include "plan/request.hpp"

namespace oblong::detail {

/// More than any device has, and little enough that its multiples fit an Index.
inline constexpr Index unlimited_budget = Index{1} << 50;

inline bool has_own_workspace(const Options& options) {
  return options.workspace != nullptr || options.workspace_bytes != 0;
}

/// Of a value of OBLONG_WORKSPACE_BUDGET, or 0 for a null or blank one.
/// \throws oblong::Error if it is no size.
inline std::size_t parse_budget_variable(const char* value) {
  if (value == nullptr || without_outer_blanks(value).empty()) return 0;
  if (const std::optional<std::size_t> bytes = parse_byte_size(value)) return *bytes;
  throw Error(std::string("oblong: OBLONG_WORKSPACE_BUDGET is \"") + value + "\", but must be " +
              byte_size_forms + ".");
}

inline std::size_t environment_budget() {
  // A failure leaves this unset, so every call is refused.
  static const std::size_t bytes = parse_budget_variable(std::getenv("OBLONG_WORKSPACE_BUDGET"));
  return bytes;
}

/// As Request::budget has it.
inline Index budget_of(const Options& options) {
  const std::size_t bytes = has_own_workspace(options)     ? options.workspace_bytes
                            : options.workspace_budget > 0 ? options.workspace_budget
                                                           : environment_budget();
  if (bytes <= max_workspace_bytes) return 0;
  return static_cast<Index>(std::min<std::size_t>(bytes, unlimited_budget));
}

}  // namespace oblong::detail
