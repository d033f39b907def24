// The matrices of a batch of different sizes, and the check of what a contender left.
#pragma once

#include <vector>

#include "measure/operands.hpp"

namespace oblong::bench {

/// Each operand's matrices are dense, and follow one another.
class VariableOperands {
 public:
  /// Where a matrix starts among its operand's elements, and how it is stored.
  struct Matrix {
    Index first, rows, cols, row_stride, col_stride;
  };
  struct Product {
    Matrix a, b, c;
    Index k;
  };

  VariableOperands(const Shape& shape, Data data);

  static double bytes_needed(const Shape& shape);

  /// As those of Operands.
  void reset_c() const;
  [[nodiscard]] Errors errors_of_c() const;

  Shape shape;
  std::vector<Product> products;
  /// One row each.
  Stored a, b, c;

 private:
  Kokkos::View<Product*> on_device_;
};

}  // namespace oblong::bench
