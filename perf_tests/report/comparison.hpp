// Sets a run against an earlier one.
#pragma once

#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "measure/result.hpp"

namespace oblong::bench {

class Comparison {
 public:
  /// `tolerance` is the share by which runs differ; without one, what is usual for the back end.
  Comparison(std::string source, Run old, std::optional<double> tolerance);

  /// The earlier row that measured the same product, or null. One of the same name comes first.
  [[nodiscard]] const Result* counterpart(const Shape& shape) const;

  /// Whether the time has grown by more than the noise.
  [[nodiscard]] bool is_slower(const Result& now) const;
  /// That, or a shape that ran then and is skipped now.
  [[nodiscard]] bool is_regression(const Result& now) const;

  void print(std::ostream& out, const Run& now) const;

 private:
  [[nodiscard]] double noise_seconds(const Figures& old, const Figures& now) const;

  std::string source_;
  Run old_;
  double tolerance_;
  /// Of old_'s rows that set a standard, the first of each product: under any name, and under each.
  std::map<ShapeCells, std::size_t> by_product_;
  std::map<std::pair<std::string, ShapeCells>, std::size_t> by_name_;
};

}  // namespace oblong::bench
