// How a cost model gets its constants from a profile.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace oblong::detail {

/// By name. Every constant is positive. Times are in nanoseconds, and rates are per nanosecond.
using ConstantTable = std::map<std::string, double>;

class Constants {
 public:
  /// Every constant that is asked for is noted in `asked`.
  Constants(const ConstantTable& given, ConstantTable& asked, std::string_view prefix)
      : given_(given), asked_(asked), prefix_(prefix) {}

  /// The constant "<prefix>.<name>", where the prefix is a kernel's name. A new constant has a
  /// first guess until the built-in profiles are tuned again.
  double operator()(std::string_view name, std::optional<double> first_guess = {}) const;

  /// Those of another prefix, which several kernels share.
  [[nodiscard]] Constants of(std::string_view prefix) const { return {given_, asked_, prefix}; }

 private:
  const ConstantTable& given_;
  ConstantTable& asked_;
  std::string_view prefix_;
};

}  // namespace oblong::detail
