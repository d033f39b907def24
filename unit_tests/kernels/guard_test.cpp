// The guards of the kernels that scale and round their inputs, under attack.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/guarded_route.hpp"

namespace oblong::test {
namespace {

using Guard = GuardedRoute;

TEST_P(Guard, UniformNormalAndLogNormalDataTakeTheFastPath) {
  std::normal_distribution<double> normal;
  const Draw draws[] = {[&](Index, Index) { return uniform_in(0, 1); },
                        [&](Index, Index) { return ordinary(); },
                        [&](Index, Index) { return normal(random); },
                        [&](Index, Index) { return std::exp(normal(random)); }};
  for (const Draw& draw : draws) {
    for (const Index k : {is_single() ? 128 : 1024, 512, 4096}) {
      const Matrix a = rows_of(k, draw, k > 512 ? 20 : m());
      const Matrix b = columns_of(k, draw);
      const Matrix c = multiply(a, b);
      EXPECT_EQ(refused_tiles, 0) << k;
      EXPECT_TRUE(is_within_bound(a, b, c));
      EXPECT_LT(error_against_long_double(c, a, b), is_single() ? 2.5e-7 : 2e-16) << k;
    }
  }
}

TEST_P(Guard, LinesOfAnyScaleAndLinesOfZerosTakeTheFastPath) {
  const Draw draw = [&](Index line, Index) {
    return line % 7 == 3 ? 0 : std::ldexp(ordinary(), static_cast<int>(line * 37 % 110) - 55);
  };
  EXPECT_TRUE(is_within_bound(rows_of(256, draw), columns_of(256, draw)));
  EXPECT_EQ(refused_tiles, 0);
}

TEST_P(Guard, LinesGradedOverTheWholeRange) {
  // Operands take opposite ends, so that no product overflows.
  for (int top = lowest_exponent(); top <= highest_exponent(); top += is_single() ? 23 : 131) {
    const auto graded = [&](int highest) -> Draw {
      return [this, highest](Index line, Index) {
        return std::ldexp(ordinary(), highest - static_cast<int>(line % 24));
      };
    };
    for (const int product : {lowest_exponent() + 19, 0, highest_exponent() - 17}) {
      const int other = std::clamp(product - top, lowest_exponent(), highest_exponent());
      EXPECT_TRUE(is_within_bound(rows_of(128, graded(top)), columns_of(128, graded(other))))
          << "2^" << top << " times 2^" << other;
    }
  }
}

TEST_P(Guard, ValuesSpreadOrGradedAlongK) {
  for (const double spread : {2, 4, 6, 9, 14, 25, 55}) {
    SCOPED_TRACE(spread);
    constexpr Index k = 256;
    attack(k, [&](Index, Index) { return ordinary() * std::exp2(uniform_in(-spread, spread)); });
    // Every term is of one size, though no two values of a line are.
    const auto slope = [&](double sign) -> Draw {
      return [this, rise = sign * spread](Index, Index p) {
        return ordinary() * std::exp2(rise * (2 * static_cast<double>(p) / k - 1));
      };
    };
    EXPECT_TRUE(is_within_bound(rows_of(k, slope(1)), columns_of(k, slope(-1))));
  }
}

// The other operand is zero there, so the large value adds nothing to |A| |B|.
TEST_P(Guard, OneHugeEntryThatMeetsAZero) {
  constexpr Index k = 640;
  for (const int exponent : {5, 6, 7, 8, 10, 12, 16, 24, 40, 100}) {
    for (const bool in_every_line : {false, true}) {
      const Index where = below(k);
      const Draw huge = [&](Index line, Index p) {
        return std::ldexp(ordinary(), p == where && (in_every_line || line == 77) ? exponent : 0);
      };
      const Draw zero = [&](Index, Index p) { return p == where ? 0 : ordinary(); };
      EXPECT_TRUE(is_within_bound(rows_of(k, huge), columns_of(k, zero))) << exponent;
      EXPECT_TRUE(is_within_bound(rows_of(k, zero), columns_of(k, huge))) << exponent;
    }
  }
}

TEST_P(Guard, Cancellation) {
  constexpr Index k = 384;
  Matrix a = rows_of(k, [&](Index, Index) { return ordinary(); });
  Matrix b = columns_of(k, [&](Index, Index) { return ordinary(); });
  a.fill([&](Index i, Index p) { return a(i, p % (k / 2)); });
  b.fill(
      [&](Index p, Index j) { return p < k / 2 || p == j + k / 2 ? b(p, j) : -b(p - k / 2, j); });
  EXPECT_TRUE(is_within_bound(a, b));
}

TEST_P(Guard, SparseBandedAndTriangularOperands) {
  const auto value = [&] { return ordinary() * std::exp2(uniform_in(-3, 3)); };
  for (const double density : {0.002, 0.05, 0.5, 0.7, 0.9})
    attack(256, [&](Index, Index) { return uniform_in(0, 1) < density ? value() : 0; });
  for (const Index width : {0, 5, 100})
    attack(256, [&](Index line, Index p) { return std::abs(line - p) <= width ? value() : 0; });
  attack(256, [&](Index line, Index p) { return p >= line ? value() : 0; });
  attack(256, [&](Index line, Index p) { return p <= line ? value() : 0; });
}

// Its samples are zero, and the value that it meets is far below the rest of its own line.
TEST_P(Guard, ALineWithOneValueAmongDenseOnes) {
  constexpr Index k = 640;
  for (const int exponent :
       {lowest_exponent(), lowest_exponent() + 14, lowest_exponent() + 34, -60, 0, 20}) {
    const Index where = below(k);
    const Draw lone = [&](Index line, Index p) {
      return line != 50 ? ordinary() : p == where ? std::ldexp(1.2345678, exponent) : 0;
    };
    const Draw dip = [&](Index, Index p) { return std::ldexp(ordinary(), p == where ? 50 : 85); };
    EXPECT_TRUE(is_within_bound(rows_of(k, lone), columns_of(k, dip))) << exponent;
    EXPECT_TRUE(is_within_bound(rows_of(k, dip), columns_of(k, lone))) << exponent;
  }
}

TEST_P(Guard, SubnormalsInfinitiesAndNansAmongOrdinaryValues) {
  for (const double special :
       {std::ldexp(1.5, lowest_exponent() + 9), double{INFINITY}, -double{INFINITY}, double{NAN}}) {
    for (const double share : {5e-5, 0.1}) {
      attack(256, [&](Index line, Index) {
        return uniform_in(0, 1) < share ? special : line == 9 ? 0 : ordinary();
      });
    }
  }
}

TEST_P(Guard, IntegersUpTo2048AreExact) {
  constexpr Index k = 256;
  const Draw large = [&](Index, Index) { return static_cast<double>(below(4097) - 2048); };
  const Draw small = [&](Index, Index) { return static_cast<double>(below(31) - 15); };
  EXPECT_TRUE(is_plain(1, rows_of(k, large), columns_of(k, small), 0, Matrix(m(), n())));
  EXPECT_EQ(refused_tiles, 0);
  EXPECT_TRUE(is_plain(1, rows_of(k, small), columns_of(k, large), 0, Matrix(m(), n())));
  EXPECT_EQ(refused_tiles, 0);
}

TEST_P(Guard, TheIdentityAndPermutationsChangeNoBitAtAnySize) {
  for (Index size = 1; size <= 600 && !HasFailure(); ++size) {
    if (!takes(size)) continue;
    const Matrix b = uniform(size, 9, -1, 1, scalar());
    const Matrix a = uniform(9, size, -1, 2, scalar());
    const Matrix one = identity(size);
    EXPECT_TRUE(same(multiply(one, b), b)) << size;
    EXPECT_TRUE(same(multiply(a, one), a)) << size;
    if (size % 25 != 0) continue;
    std::vector<Index> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random);
    const Matrix shuffle =
        Matrix(size, size).fill([&](Index i, Index j) { return order[i] == j ? 1 : 0; });
    EXPECT_TRUE(is_plain(1, shuffle, b, 0, Matrix(size, 9)));
    EXPECT_TRUE(is_plain(1, a, shuffle, 0, Matrix(9, size)));
  }
}

INSTANTIATE_TEST_SUITE_P(, Guard, testing::ValuesIn(all_routes([](const Route& route) {
                           return route.kernel.find("scaled_fp16/") == 0 ||
                                  route.kernel == "residues";
                         })),
                         route_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Guard);

}  // namespace
}  // namespace oblong::test
