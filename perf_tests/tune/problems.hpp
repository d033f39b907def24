// Random problems of every class that the planner tells apart. They owe nothing to the suites.
#pragma once

#include <random>

#include "measure/shape.hpp"
#include "tune/trial.hpp"

namespace oblong::bench {

struct ProblemLimits {
  /// Of each operand, and the real operations of the product.
  double bytes, operations;
};

/// A shape's operands as a caller would lay them out, without gaps.
TuningProblem tuning_problem(const Shape& shape, bool tensor_cores);

class RandomProblems {
 public:
  RandomProblems(const ProblemLimits& limits, std::vector<std::string> types)
      : limits_(limits), types_(std::move(types)) {}

  TuningProblem next();

 private:
  using Index = detail::Index;

  Shape draw(int kind);
  [[nodiscard]] bool fits(const Shape& shape) const;
  bool chance(double probability);
  Index extent(double least, double most);
  Index width(double most);
  Index to_fill(const Shape& shape, Index elements_each);

  ProblemLimits limits_;
  std::vector<std::string> types_;
  std::mt19937_64 random_{1};
  int count_ = 0;
};

}  // namespace oblong::bench
