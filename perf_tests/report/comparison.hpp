// Sets a run against an earlier one.
#pragma once

#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "measure/result.hpp"

namespace oblong::bench {

class Comparison {
 public:
  /// `tolerance` is the share by which runs differ; without one, what is usual for the back end.
  Comparison(std::string source, Run old, std::optional<double> tolerance);

  /// The earlier row that measured the same product on the same data and timed it the same way, or
  /// null. The one that differs least in oblong's options comes first, then one of the same name.
  [[nodiscard]] const Result* counterpart(const Result& now) const;
  /// A sentence that names the conditions of both runs, or nothing if they are the same.
  [[nodiscard]] std::string about_conditions(const std::vector<Result>& now) const;

  /// Whether the time has grown by more than the noise.
  [[nodiscard]] bool is_slower(const Result& now) const;
  /// That, or a shape that ran then and is skipped now.
  [[nodiscard]] bool is_regression(const Result& now) const;

  void print(std::ostream& out, const Run& now) const;

 private:
  using Key = std::tuple<ShapeCells, Data, bool, double, std::size_t>;

  static Key key_of(const Shape& shape, const Conditions& conditions);
  [[nodiscard]] double noise_seconds(const Figures& old, const Figures& now) const;

  std::string source_;
  Run old_;
  std::vector<Conditions> old_conditions_;
  double tolerance_;
  /// Of old_'s rows that set a standard, the first of each product: under any name, and under each.
  std::map<Key, std::size_t> by_product_;
  std::map<std::pair<std::string, Key>, std::size_t> by_name_;
};

}  // namespace oblong::bench
