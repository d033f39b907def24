#include "support/matrix.hpp"

#include <cmath>
#include <cstring>
#include <iomanip>
#include <random>

namespace oblong::test {
namespace {

constexpr std::uint32_t guard_bits = 0x7fc0dead;
constexpr Index margin = 64;  // keeps the first element aligned

float guard() {
  float value = 0;
  std::memcpy(&value, &guard_bits, sizeof value);
  return value;
}

bool is_guard(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits == guard_bits;
}

}  // namespace

Matrix::Matrix(Index rows, Index cols, Storage storage, float value) : rows(rows), cols(cols) {
  const auto lie = [this](Index down, Index across, Index late = 0) {
    row_stride = down;
    col_stride = across;
    first = margin + late;
  };
  switch (storage) {
    case Storage::rows:
      lie(cols, 1);
      break;
    case Storage::columns:
      lie(1, rows);
      break;
    case Storage::aligned_rows:
      lie(cols / 4 * 4 + 4, 1);
      break;
    case Storage::aligned_columns:
      lie(1, rows / 4 * 4 + 4);
      break;
    case Storage::offset_rows:
      lie(cols / 2 * 2 + 3, 1, 1);
      break;
    case Storage::scattered:
      lie(3 * cols + 2, 3);
      break;
  }
  cells.assign(end() + margin + row_stride, guard());
  fill([value](Index, Index) { return value; });
}

Matrix& Matrix::fill(const std::function<float(Index, Index)>& value) {
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < cols; ++j) (*this)(i, j) = value(i, j);
  }
  return *this;
}

Index Matrix::end() const {
  if (rows == 0 || cols == 0) return first;
  return first + (rows - 1) * row_stride + (cols - 1) * col_stride + 1;
}

Matrix small_integers(Index rows, Index cols, Storage storage, unsigned seed) {
  std::minstd_rand random(seed + 1);
  return Matrix(rows, cols, storage).fill([&](Index, Index) {
    return static_cast<float>(random() % 9) - 4;
  });
}

Matrix uniform(Index rows, Index cols, float low, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> distribution(low, 1);
  return Matrix(rows, cols).fill([&](Index, Index) {
    return static_cast<float>(distribution(random));
  });
}

Matrix identity(Index size) {
  return Matrix(size, size).fill([](Index i, Index j) { return i == j ? 1.0F : 0.0F; });
}

Matrix plain_product(float alpha, const Matrix& a, const Matrix& b, float beta, Matrix c) {
  std::vector<double> sums;
  for (Index i = 0; i < c.rows; ++i) {
    sums.assign(c.cols, 0);
    for (Index p = 0; p < a.cols; ++p) {
      const double factor = a(i, p);
      for (Index j = 0; j < c.cols; ++j) sums[j] += factor * b(p, j);
    }
    for (Index j = 0; j < c.cols; ++j) {
      const double old = beta == 0 ? 0 : double{beta} * c(i, j);
      c(i, j) = static_cast<float>(alpha * sums[j] + old);
    }
  }
  return c;
}

testing::AssertionResult near(const Matrix& actual, const Matrix& expected, double tolerance) {
  for (std::size_t cell = 0; cell < expected.cells.size(); ++cell) {
    const float got = actual.cells.at(cell);
    const float wanted = expected.cells[cell];
    bool good = got == wanted;
    if (is_guard(wanted)) {
      good = is_guard(got);
    } else if (std::isnan(wanted)) {
      good = std::isnan(got);
    } else if (std::isfinite(wanted)) {
      good = std::abs(double{got} - wanted) <= tolerance * std::abs(wanted);
    }
    if (good) continue;
    return testing::AssertionFailure()
           << std::setprecision(9) << (is_guard(wanted) ? "the guard" : "the element")
           << " at offset " << static_cast<Index>(cell) - expected.first << " (strides "
           << expected.row_stride << ", " << expected.col_stride << ") is " << got << ", not "
           << wanted;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult same(const Matrix& actual, const Matrix& expected) {
  return near(actual, expected, 0);
}

double relative_error(const Matrix& actual, const Matrix& expected) {
  double off = 0;
  double size = 0;
  for (Index i = 0; i < expected.rows; ++i) {
    for (Index j = 0; j < expected.cols; ++j) {
      off += std::pow(double{actual(i, j)} - expected(i, j), 2);
      size += std::pow(double{expected(i, j)}, 2);
    }
  }
  return std::sqrt(off / size);
}

}  // namespace oblong::test
