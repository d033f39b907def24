#include "support/matrix.hpp"

#include <cmath>
#include <cstring>
#include <iomanip>
#include <random>

namespace oblong::test {
namespace {

// A float's NaN, widened, so that it survives the way to any scalar and back.
constexpr std::uint64_t guard_bits = 0x7ff8dead00000000;
constexpr Index margin = 64;  // keeps the first element aligned

double guard() {
  double value = 0;
  std::memcpy(&value, &guard_bits, sizeof value);
  return value;
}

bool is_guard(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits == guard_bits;
}

Strides strides_for(Index rows, Index cols, Storage storage) {
  switch (storage) {
    case Storage::rows:
      return {cols, 1};
    case Storage::columns:
      return {1, rows};
    case Storage::aligned_rows:
      return {cols / 4 * 4 + 4, 1};
    case Storage::aligned_columns:
      return {1, rows / 4 * 4 + 4};
    case Storage::offset_rows:
      return {cols / 2 * 2 + 3, 1, 1};
    case Storage::scattered:
      break;
  }
  return {3 * cols + 2, 3};
}

double rounded(double value, ScalarKind scalar) {
  const auto narrow = static_cast<float>(value);
  return is_single_kind(scalar) ? narrow : value;
}

// The textbook formula; std::complex would try to repair infinities.
Value product(Value x, Value y) {
  return {x.real() * y.real() - x.imag() * y.imag(), x.real() * y.imag() + x.imag() * y.real()};
}

Value scaled(Value factor, Value x) {
  return factor.imag() == 0 ? factor.real() * x : product(factor, x);
}

bool is_near(double got, double wanted, double tolerance) {
  if (is_guard(wanted)) return is_guard(got);
  if (std::isnan(wanted)) return std::isnan(got);
  return got == wanted ||
         (std::isfinite(wanted) && std::abs(got - wanted) <= tolerance * std::abs(wanted));
}

}  // namespace

const char* name_of(ScalarKind scalar) {
  return std::array{"float", "double", "cfloat", "cdouble"}.at(static_cast<int>(scalar));
}

Matrix::Matrix(Index rows, Index cols, Storage storage, Value value)
    : Matrix(rows, cols, strides_for(rows, cols, storage), value) {}

Matrix::Matrix(Index rows, Index cols, const Strides& strides, Value value)
    : rows(rows),
      cols(cols),
      row_stride(strides.down),
      col_stride(strides.across),
      first(margin + strides.late) {
  cells.assign(end() + margin + row_stride, guard());
  fill([value](Index, Index) { return value; });
}

Matrix& Matrix::fill(const std::function<Value(Index, Index)>& value) {
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < cols; ++j) (*this)(i, j) = value(i, j);
  }
  return *this;
}

Matrix& Matrix::fill_with_integers(unsigned seed, bool complex) {
  std::minstd_rand random(seed + 1);
  const auto next = [&] { return static_cast<double>(random() % 9) - 4; };
  return fill([&](Index, Index) { return Value{next(), complex ? next() : 0}; });
}

Index Matrix::end() const {
  if (rows == 0 || cols == 0) return first;
  return first + (rows - 1) * row_stride + (cols - 1) * col_stride + 1;
}

Matrix small_integers(Index rows, Index cols, Storage storage, unsigned seed) {
  return Matrix(rows, cols, storage).fill_with_integers(seed, false);
}

Matrix uniform(Index rows, Index cols, double low, unsigned seed, ScalarKind scalar) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> distribution(low, 1);
  const auto next = [&] { return rounded(distribution(random), scalar); };
  return Matrix(rows, cols).fill([&](Index, Index) {
    return Value{next(), is_complex_kind(scalar) ? next() : 0};
  });
}

Matrix identity(Index size) {
  return Matrix(size, size).fill([](Index i, Index j) { return i == j ? 1 : 0; });
}

Matrix plain_product(Value alpha, const Matrix& a, const Matrix& b, Value beta, Matrix c,
                     ScalarKind scalar) {
  const bool complex = is_complex_kind(scalar);
  const auto taken = [](const Matrix& x, Index i, Index j) {
    return x.conjugate ? std::conj(x(i, j)) : x(i, j);
  };
  if (!complex) {
    alpha.imag(0);
    beta.imag(0);
  }
  // Dense rows of each part, which the compiler can vectorise.
  std::vector<std::vector<double>> real(b.rows);
  std::vector<std::vector<double>> imag(b.rows);
  for (Index p = 0; p < b.rows; ++p) {
    for (Index j = 0; j < b.cols; ++j) {
      real[p].push_back(b(p, j).real());
      if (complex) imag[p].push_back(taken(b, p, j).imag());
    }
  }
  const auto add = [](std::vector<double>& sums, double factor, const std::vector<double>& row) {
    for (std::size_t j = 0; j < row.size(); ++j) sums[j] += factor * row[j];
  };
  for (Index i = 0; i < c.rows; ++i) {
    std::vector<double> real_sums(c.cols);
    std::vector<double> imag_sums(c.cols);
    for (Index p = 0; p < a.cols && alpha != 0.0; ++p) {
      const Value factor = taken(a, i, p);
      add(real_sums, factor.real(), real[p]);
      if (!complex) continue;
      add(real_sums, -factor.imag(), imag[p]);
      add(imag_sums, factor.real(), imag[p]);
      add(imag_sums, factor.imag(), real[p]);
    }
    for (Index j = 0; j < c.cols; ++j) {
      const Value exact =
          scaled(alpha, {real_sums[j], imag_sums[j]}) + (beta == 0.0 ? 0 : scaled(beta, c(i, j)));
      c(i, j) = {rounded(exact.real(), scalar), complex ? rounded(exact.imag(), scalar) : 0};
    }
  }
  return c;
}

testing::AssertionResult near(const Matrix& actual, const Matrix& expected, double tolerance) {
  for (std::size_t cell = 0; cell < expected.cells.size(); ++cell) {
    const Value got = actual.cells.at(cell);
    const Value wanted = expected.cells[cell];
    if (is_near(got.real(), wanted.real(), tolerance) &&
        is_near(got.imag(), wanted.imag(), tolerance))
      continue;
    return testing::AssertionFailure()
           << std::setprecision(17) << (is_guard(wanted.real()) ? "the guard" : "the element")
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
      off += std::norm(actual(i, j) - expected(i, j));
      size += std::norm(expected(i, j));
    }
  }
  return std::sqrt(off / size);
}

double error_against_long_double(const Matrix& actual, const Matrix& a, const Matrix& b) {
  using Wide = std::complex<long double>;
  long double off = 0;
  long double size = 0;
  for (Index i = 0; i < actual.rows; ++i) {
    for (Index j = 0; j < actual.cols; ++j) {
      Wide sum = 0;
      for (Index p = 0; p < a.cols; ++p) sum += Wide(a(i, p)) * Wide(b(p, j));
      off += std::norm(Wide(actual(i, j)) - sum);
      size += std::norm(sum);
    }
  }
  return static_cast<double>(std::sqrt(off / size));
}

Matrix plain_batch(Value alpha, const Matrix& a, const Matrix& b, Value beta, Matrix c, Index batch,
                   ScalarKind scalar) {
  for (Index matrix = 0; matrix < batch; ++matrix) {
    const auto of = [&](const Matrix& all) {
      Matrix one(all.rows / batch, all.cols);
      one.conjugate = all.conjugate;
      return one.fill([&](Index i, Index j) { return all(matrix * one.rows + i, j); });
    };
    const Matrix one = plain_product(alpha, of(a), of(b), beta, of(c), scalar);
    for (Index at = 0; at < one.rows * one.cols; ++at)
      c(matrix * one.rows + at / one.cols, at % one.cols) = one(at / one.cols, at % one.cols);
  }
  return c;
}

}  // namespace oblong::test
