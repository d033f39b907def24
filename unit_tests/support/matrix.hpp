// Matrices on the host, in every way that one can lie in memory, and a plain loop to compare with.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

namespace oblong::test {

using Index = std::int64_t;

enum class Storage {
  rows,             // dense
  columns,          // dense
  aligned_rows,     // padded to a multiple of four
  aligned_columns,  // padded to a multiple of four
  offset_rows,      // padded to an odd length, and starting one element late
  scattered,        // neither stride is 1
};
inline constexpr std::array all_storages{Storage::rows,         Storage::columns,
                                         Storage::aligned_rows, Storage::aligned_columns,
                                         Storage::offset_rows,  Storage::scattered};

/// Every cell that is no element holds a guard: a NaN of its own, which spoils a sum that reads it.
struct Matrix {
  Matrix(Index rows, Index cols, Storage storage = Storage::rows, float value = 0);

  float& operator()(Index i, Index j) { return cells[first + i * row_stride + j * col_stride]; }
  float operator()(Index i, Index j) const {
    return cells[first + i * row_stride + j * col_stride];
  }
  Matrix& fill(const std::function<float(Index i, Index j)>& value);
  /// One past the last element; guards follow it.
  [[nodiscard]] Index end() const;

  Index rows, cols, row_stride = 0, col_stride = 0, first = 0;
  std::vector<float> cells;
};

/// From -4 to 4, so that every sum in these tests is exact.
Matrix small_integers(Index rows, Index cols, Storage storage, unsigned seed);
/// Uniform from `low` to 1, with all 24 bits in use.
Matrix uniform(Index rows, Index cols, float low, unsigned seed);
Matrix identity(Index size);

/// alpha A B + beta C by a plain loop in double, rounded once, with C's storage and guards.
Matrix plain_product(float alpha, const Matrix& a, const Matrix& b, float beta, Matrix c);

/// Equal elements (NaN equals NaN, and the zeros are equal) and untouched guards.
testing::AssertionResult same(const Matrix& actual, const Matrix& expected);
/// As `same`, but finite elements may differ by `tolerance` of the expected value.
testing::AssertionResult near(const Matrix& actual, const Matrix& expected, double tolerance);
/// Relative, in the Frobenius norm.
double relative_error(const Matrix& actual, const Matrix& expected);

}  // namespace oblong::test
