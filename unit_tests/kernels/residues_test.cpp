// What is particular to the INT8 kernels. guard_test.cpp has the general attacks.
#include <cmath>

#include "support/guarded_route.hpp"

namespace oblong::test {
namespace {

using detail::Plan;
using Residues = GuardedRoute;

// The worst case of the analysis. Each line has just enough values at its level, as few of them as
// can be meet the other's, and its norm comes from one large value, which meets a zero. A's other
// values are rounded away, and meet B's largest.
TEST_P(Residues, TermsThatJustReachTheLevel) {
  for (const Index k : {64, 512, 2048}) {  // each in one pass
    const auto depth = static_cast<double>(k);
    int accepted = 0;
    int refused = 0;
    for (double large = std::sqrt(depth) / 4; large < 40 * std::sqrt(depth); large *= 1.3) {
      const Draw of_a = [&](Index, Index p) {
        return p == 0 ? large : p <= 5 * k / 8 ? 1 + uniform_in(0, 1e-9) : large * 0x0.fp-60;
      };
      const Draw of_b = [&](Index, Index p) {
        return p < 3 * k / 8    ? 0
               : p <= 5 * k / 8 ? 1 + uniform_in(0, 1e-9)
                                : std::max(1.0, large / std::sqrt(depth));
      };
      EXPECT_TRUE(is_within_bound(rows_of(k, of_a, 8), columns_of(k, of_b, 8))) << large;
      ++(refused_tiles == 0 ? accepted : refused);
    }
    EXPECT_GT(accepted, 0) << "the attack misses the fast path";
    EXPECT_GT(refused, 0) << "the attack stops short of the guard's limit";
  }
}

TEST_P(Residues, ALinePassesWithFiveEighthsOfItsValuesAndNoFewer) {
  constexpr Index k = 400;
  const Matrix b = columns_of(
      k, [](Index, Index) { return 1; }, 8);
  for (const Index nonzeros : {249, 250}) {
    const Matrix a = rows_of(
        k, [&](Index line, Index p) { return line != 5 || p < nonzeros ? 1 : 0; }, 8);
    EXPECT_TRUE(is_within_bound(a, b));
    EXPECT_EQ(refused_tiles, nonzeros < 250 ? 1 : 0);
  }
}

// Equal lines make the integers' product as large as the moduli must hold, and the steps take the
// norm through a whole binade.
TEST_P(Residues, ParallelLinesOfAnyNorm) {
  constexpr Index k = 200;
  const Draw draw = [](Index line, Index) {
    return std::exp2(static_cast<double>(line) / 128) * (line % 3 == 0 ? -1 : 1);
  };
  EXPECT_TRUE(is_within_bound(rows_of(k, draw), columns_of(k, draw)));
  EXPECT_EQ(refused_tiles, 0);
}

TEST_P(Residues, LinesWhoseSquaresLeaveTheRangeAreRefused) {
  constexpr Index k = 256;
  for (const int exponent : {-1060, -600, -420, -390, 390, 420, 600, 1000}) {
    const Draw draw = [&](Index, Index) { return std::ldexp(ordinary(), exponent); };
    EXPECT_TRUE(
        is_within_bound(rows_of(k, draw, 8), columns_of(
                                                 k, [&](Index, Index) { return ordinary(); }, 8)));
    EXPECT_EQ(refused_tiles, std::abs(exponent) > 400 ? 1 : 0) << exponent;
  }
}

TEST_P(Residues, RealValuesInAComplexMatrixTakeTheFastPath) {
  const Matrix a = uniform(m(), 300, -1, 1, ScalarKind::float64);
  const Matrix b = uniform(300, n(), -1, 2, ScalarKind::float64);
  EXPECT_TRUE(is_within_bound(a, b));
  EXPECT_EQ(refused_tiles, 0);
}

// A small budget cuts C into panels both ways, and k into passes. Two matrices of the batch have
// refused blocks.
TEST_P(Residues, EveryPlanInASmallBudgetLeavesOnlyRefusedTilesToFp64) {
  constexpr Index batch = 3;
  constexpr Index rows = 270;
  constexpr Index cols = 530;
  constexpr Index k = 1300;
  const Draw integer = [&](Index, Index) { return static_cast<double>(below(19) - 9); };
  Matrix a = rows_of(k, integer, batch * rows);
  Matrix b = columns_of(batch * k, integer, cols);
  a(rows + 200, k - 1) = b(k + k - 1, 300) = NAN;
  a(2 * rows + 269, k - 40) = b(2 * k + k - 40, 529) = 65536;
  const Matrix c = small_integers(batch * rows, cols, Storage::rows, 3);
  const Matrix expected = plain_batch(2, a, b, -1, c, batch, scalar());
  for (const Index budget : {Index{12} << 20, Index{24} << 20, Index{64} << 20}) {
    const std::vector<Plan> choices = plans({rows, cols, k, batch}, budget);
    EXPECT_FALSE(choices.empty());
    for (const Plan& plan : choices) {
      ASSERT_LE(plan.workspace_bytes, budget);
      EXPECT_TRUE(same(multiply_by(plan, 2, a, b, -1, c, batch), expected));
      EXPECT_GT(refused_tiles, 0);
      EXPECT_LE(refused_tiles, is_complex() ? 9 : 7);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Residues, testing::ValuesIn(all_routes([](const Route& route) {
                           return route.kernel == "residues";
                         })),
                         route_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Residues);

}  // namespace
}  // namespace oblong::test
