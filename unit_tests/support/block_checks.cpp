// The part of block_calls.hpp that calls nothing of the library.
#include <cmath>

#include "support/block_calls.hpp"

namespace oblong::test {
namespace {

using Exact = std::complex<long double>;

double tolerance(ScalarKind scalar) { return 100 * (is_single_kind(scalar) ? 0x1p-24 : 0x1p-53); }

// std::complex's own product tests for NaN, which is slow.
Exact times(const Exact& x, const Exact& y) {
  return {x.real() * y.real() - x.imag() * y.imag(), x.real() * y.imag() + x.imag() * y.real()};
}

Exact dot(const Matrix& a, Index of_a, const Matrix& b, Index of_b) {
  Exact total;
  for (Index first = 0; first < a.rows; first += 1024) {
    Exact sum;
    for (Index i = first; i < std::min(first + 1024, a.rows); ++i)
      sum += times(std::conj(a(i, of_a)), b(i, of_b));
    total += sum;
  }
  return total;
}

}  // namespace

BlockUpdateCase integer_update(ScalarKind scalar, Index m, Index j, Index s, unsigned seed) {
  const auto integers = [&](Index rows, Index cols, unsigned storage, unsigned salt) {
    return Matrix(rows, cols, all_storages.at(storage % 6))
        .fill_with_integers(seed + salt, is_complex_kind(scalar));
  };
  // One coefficient in a few, so that a float holds G exactly.
  const auto sparse = [&](Index rows, unsigned salt) {
    Matrix x = integers(rows, s, seed / 2 + salt, salt);
    return x.fill(
        [&](Index i, Index k) { return (i + 3 * k) % (rows / 2 + 1) == 0 ? x(i, k) : 0; });
  };
  return {integers(m, j, seed, 1), sparse(j, 2), integers(m, s, seed + seed / 6, 3), sparse(s, 4),
          Matrix(j + s, s, all_storages.at(seed / 3 % 6), NAN)};
}

BlockUpdateCase plainly_updated(ScalarKind scalar, BlockUpdateCase given) {
  auto& [v, c, w, r, g] = given;
  w = plain_product(1, v, c, 1, plain_product(1, w, r, 0, w, scalar), scalar);
  for (Index i = 0; i < g.rows; ++i) {
    for (Index k = 0; k < g.cols; ++k)
      g(i, k) = Value(i < v.cols ? dot(v, i, w, k) : dot(w, i - v.cols, w, k));
  }
  return given;
}

testing::AssertionResult same(const BlockUpdateCase& actual, const BlockUpdateCase& expected) {
  testing::AssertionResult result = same(actual.w, expected.w) << ", in W";
  if (result) result = same(actual.g, expected.g) << ", in G";
  return result << ", for m = " << expected.w.rows << ", j = " << expected.v.cols
                << ", s = " << expected.w.cols;
}

Factorisation before_orthonormalize(const Matrix& v, const Matrix& w) {
  const Storage storage = all_storages.at((v.cols + w.cols) % 6);
  return {w, Matrix(v.cols, w.cols, storage, NAN), Matrix(w.cols, w.cols, storage, NAN), -1};
}

Matrix rounded(ScalarKind scalar, Matrix matrix) {
  if (!is_single_kind(scalar)) return matrix;
  return matrix.fill([&](Index i, Index k) {
    // Volatile, since GCC 12 drops a pair of these conversions when it vectorises them.
    const volatile auto real = static_cast<float>(matrix(i, k).real());
    const volatile auto imaginary = static_cast<float>(matrix(i, k).imag());
    return Value(real, imaginary);
  });
}

Matrix fourier_columns(ScalarKind scalar, Index m, Index first, Index count, Storage storage) {
  const double pi = std::acos(-1.0);
  const double scale = 1 / std::sqrt(m);
  return rounded(scalar, Matrix(m, count, storage).fill([&](Index i, Index k) -> Value {
    const auto turns = [&](Index steps, Index period) {
      return 2 * pi * static_cast<double>(steps % period) / static_cast<double>(period);
    };
    if (is_complex_kind(scalar)) return std::polar(scale, turns(i * (first + k), m));
    return first + k == 0
               ? scale
               : scale * std::sqrt(2.0) * std::cos(turns((2 * i + 1) * (first + k), 4 * m));
  }));
}

Matrix conditioned_block(ScalarKind scalar, Index m, Index j, Index s, double condition,
                         Storage storage) {
  Matrix weights = uniform(j + s, s, -1, 7, scalar);
  const Matrix rotation = fourier_columns(scalar, s, 0, s);
  weights.fill([&](Index i, Index k) {
    if (i < j) return weights(i, k) / std::sqrt(static_cast<double>(j * s));
    const double share = s == 1 ? 1 : static_cast<double>(i - j) / static_cast<double>(s - 1);
    return std::pow(condition / 2, -share) * rotation(k, i - j);
  });
  return rounded(scalar, plain_product(1, fourier_columns(scalar, m, 0, j + s), weights, 0,
                                       Matrix(m, s, storage), ScalarKind::complex64));
}

testing::AssertionResult keeps_identity(ScalarKind scalar, const Matrix& v, const Matrix& old,
                                        const Factorisation& result) {
  const auto& [w, c, r, status] = result;
  for (Index k = 0; k < w.cols; ++k) {
    for (Index i = k; i < w.cols; ++i) {
      if (i == k ? r(i, k).real() > 0 && r(i, k).imag() == 0 : r(i, k) == 0.0) continue;
      return testing::AssertionFailure() << "R(" << i << ", " << k << ") is " << r(i, k);
    }
    long double squares = 0;
    for (Index i = 0; i < w.rows; ++i) {
      Exact residual = old(i, k);
      for (Index l = 0; l < v.cols; ++l) residual -= times(v(i, l), c(l, k));
      for (Index l = 0; l <= k; ++l) residual -= times(w(i, l), r(l, k));
      squares += std::norm(residual);
    }
    const long double norm = std::sqrt(dot(old, k, old, k).real());
    if (!(std::sqrt(squares) <= tolerance(scalar) * norm)) {
      return testing::AssertionFailure() << "column " << k << " has a residual of "
                                         << std::sqrt(squares) / norm << ", with status " << status;
    }
  }
  // The guards.
  return same(w, Matrix(old).fill([&](Index i, Index k) { return result.w(i, k); }));
}

testing::AssertionResult is_orthonormalized(ScalarKind scalar, const Matrix& v, const Matrix& old,
                                            const Factorisation& result) {
  const Matrix& w = result.w;
  const auto shape = testing::Message()
                     << ", for m = " << w.rows << ", j = " << v.cols << ", s = " << w.cols;
  if (result.status != 0)
    return testing::AssertionFailure() << "the status is " << result.status << shape;
  for (Index k = 0; k < w.cols; ++k) {
    for (Index i = -v.cols; i <= k; ++i) {
      const Exact product = i < 0 ? dot(v, i + v.cols, w, k) : dot(w, i, w, k);
      const long double error = std::abs(product - Exact(i == k ? 1 : 0));
      if (!(error <= tolerance(scalar))) {
        return testing::AssertionFailure()
               << "G(" << i + v.cols << ", " << k << ") is off by " << error << shape;
      }
    }
  }
  return keeps_identity(scalar, v, old, result) << shape;
}

}  // namespace oblong::test
