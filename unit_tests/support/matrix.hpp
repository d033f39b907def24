// Matrices on the host, in every way that one can lie in memory, and a plain loop to compare with.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <complex>
#include <cstdint>
#include <functional>
#include <oblong/detail/scalar_kind.hpp>
#include <vector>

namespace oblong::test {

using Index = std::int64_t;
using detail::ScalarKind;

/// Holds any of the tuned scalars, so that one test serves them all.
using Value = std::complex<double>;
inline constexpr std::array all_scalars{ScalarKind::float32, ScalarKind::float64,
                                        ScalarKind::complex32, ScalarKind::complex64};
const char* name_of(ScalarKind scalar);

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

struct Strides {
  Index down, across, late = 0;
};

/// Every cell that is no element holds a guard: a NaN of its own, which spoils a sum that reads it.
struct Matrix {
  Matrix(Index rows, Index cols, Storage storage = Storage::rows, Value value = 0);
  Matrix(Index rows, Index cols, const Strides& strides, Value value = 0);

  Value& operator()(Index i, Index j) { return cells[first + i * row_stride + j * col_stride]; }
  Value operator()(Index i, Index j) const {
    return cells[first + i * row_stride + j * col_stride];
  }
  Matrix& fill(const std::function<Value(Index i, Index j)>& value);
  /// Both parts from -4 to 4, so that every sum in these tests is exact.
  Matrix& fill_with_integers(unsigned seed, bool complex);
  /// One past the last element; guards follow it.
  [[nodiscard]] Index end() const;

  Index rows, cols, row_stride, col_stride, first;
  /// Whether a product takes this input's conjugate.
  bool conjugate = false;
  std::vector<Value> cells;
};

/// Real ones.
Matrix small_integers(Index rows, Index cols, Storage storage, unsigned seed);
/// Uniform from `low` to 1, with all the scalar's bits in use.
Matrix uniform(Index rows, Index cols, double low, unsigned seed,
               ScalarKind scalar = ScalarKind::float32);
Matrix identity(Index size);

/// alpha A B + beta C by a plain loop in double, rounded to the scalar once, with C's storage and
/// guards. For a real scalar, imaginary parts are ignored.
Matrix plain_product(Value alpha, const Matrix& a, const Matrix& b, Value beta, Matrix c,
                     ScalarKind scalar = ScalarKind::float32);

/// The same for a batch, whose matrices lie one below the other.
Matrix plain_batch(Value alpha, const Matrix& a, const Matrix& b, Value beta, Matrix c, Index batch,
                   ScalarKind scalar);

/// Equal elements (NaN equals NaN, and the zeros are equal) and untouched guards.
testing::AssertionResult same(const Matrix& actual, const Matrix& expected);
/// As `same`, but finite parts may differ by `tolerance` of the expected value.
testing::AssertionResult near(const Matrix& actual, const Matrix& expected, double tolerance);
/// Relative, in the Frobenius norm.
double relative_error(const Matrix& actual, const Matrix& expected);
/// The same for A B. Double's errors are below what a plain loop in double could show.
double error_against_long_double(const Matrix& actual, const Matrix& a, const Matrix& b);

}  // namespace oblong::test
