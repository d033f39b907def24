#include "support/guarded_route.hpp"

#include <algorithm>
#include <cmath>

namespace oblong::test {
namespace {

// Of one part of one element.
template <class Wide>
struct Exact {
  Wide sum = 0, magnitudes = 0;

  void add(Wide x, Wide y) {
    sum += x * y;
    magnitudes += std::abs(x * y);
  }
  [[nodiscard]] bool admits(double actual, long double bound) const {
    if (!std::isfinite(sum)) return std::isnan(sum) ? std::isnan(actual) : actual == sum;
    return std::abs(actual - sum) <= bound;
  }
};

// `bound` takes the sum of a part's magnitudes, and that of both parts'.
template <class Wide, class Bound>
testing::AssertionResult is_within(const Bound& bound, const Matrix& a, const Matrix& b,
                                   const Matrix& c, bool complex) {
  for (Index at = 0; at < a.rows * b.cols; ++at) {
    const Index i = at / b.cols;
    const Index j = at % b.cols;
    Exact<Wide> real;
    Exact<Wide> imaginary;
    // A NaN stays one, and is slow to add to.
    for (Index p = 0;
         p < a.cols && !(std::isnan(real.sum) && (!complex || std::isnan(imaginary.sum))); ++p) {
      const Value x = a(i, p);
      const Value y = b(p, j);
      real.add(x.real(), y.real());
      if (!complex) continue;
      real.add(-x.imag(), y.imag());
      imaginary.add(x.real(), y.imag());
      imaginary.add(x.imag(), y.real());
    }
    const Wide both = real.magnitudes + imaginary.magnitudes;
    if (!real.admits(c(i, j).real(), bound(real.magnitudes, both)) ||
        (complex && !imaginary.admits(c(i, j).imag(), bound(imaginary.magnitudes, both)))) {
      return testing::AssertionFailure()
             << "C(" << i << ", " << j << ") is " << testing::PrintToString(c(i, j)) << " and not "
             << std::complex(real.sum, imaginary.sum) << ", with k = " << a.cols;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace

Value GuardedRoute::drawn(const Draw& draw, Index line, Index k) {
  const auto part = [&] {
    const double value = draw(line, k);
    return is_single() ? static_cast<float>(value) : value;
  };
  const double real = part();
  return {real, is_complex() ? part() : 0};
}

Matrix GuardedRoute::rows_of(Index k, const Draw& draw, Index rows) {
  return Matrix(rows, k, any_storage()).fill([&](Index i, Index p) { return drawn(draw, i, p); });
}

Matrix GuardedRoute::columns_of(Index k, const Draw& draw, Index cols) {
  return Matrix(k, cols, any_storage()).fill([&](Index p, Index j) { return drawn(draw, j, p); });
}

testing::AssertionResult GuardedRoute::is_within_bound(const Matrix& a, const Matrix& b) {
  return is_within_bound(a, b, multiply(1, a, b, 1, Matrix(a.rows, b.cols, any_storage())));
}

testing::AssertionResult GuardedRoute::is_within_bound(const Matrix& a, const Matrix& b,
                                                       const Matrix& c) {
  const auto k = static_cast<long double>(a.cols);
  const long double terms = k * (is_complex() ? 2 : 1);
  const long double underflow = std::ldexp(terms, lowest_exponent() - 1);
  // In single precision the bound holds for each part alone, and in double for the modulus.
  const auto bound = [&](long double part, long double both) {
    return underflow + (is_single() ? std::min(terms * 0x1p-24, 2e-5L) * part : k * 0x1p-53 * both);
  };
  return is_single() ? is_within<double>(bound, a, b, c, is_complex())
                     : is_within<long double>(bound, a, b, c, is_complex());
}

void GuardedRoute::attack(Index k, const Draw& draw) {
  const Draw plain = [&](Index, Index) { return ordinary(); };
  EXPECT_TRUE(is_within_bound(rows_of(k, draw), columns_of(k, plain))) << "in A";
  EXPECT_TRUE(is_within_bound(rows_of(k, plain), columns_of(k, draw))) << "in B";
  EXPECT_TRUE(is_within_bound(rows_of(k, draw), columns_of(k, draw))) << "in both";
}

}  // namespace oblong::test
