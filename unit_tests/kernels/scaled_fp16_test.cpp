// What is particular to the FP16 kernels' guard. guard_test.cpp has the general attacks.
#include "support/guarded_route.hpp"

namespace oblong::test {
namespace {

using detail::Plan;
using ScaledFp16 = GuardedRoute;

// The worst case of the analysis: outside the samples, each chunk of A has one large value, which
// meets a zero, and others that its scale rounds away, which meet B's largest.
TEST_P(ScaledFp16, PositiveTermsThatHideFromTheSamples) {
  const Index reals = is_complex() ? 2 : 1;
  for (const Index k : {256, 4096}) {
    for (const Plan& plan : plans({8, 8, k, 1})) {
      const auto is_sampled = [&](Index p) {
        const Index first = p / plan.slice_k * plan.slice_k;
        const Index length = std::min<Index>(plan.slice_k, k - first) * reals;
        const Index groups = 4 * detail::ceil_div(length, 4096);
        for (Index group = 0; group < groups; ++group) {
          if (group * (length / 16 - 1) / (groups - 1) == (p - first) * reals / 16) return true;
        }
        return false;
      };
      for (double large = 4; large < 1e6; large *= 4) {
        const Draw of_a = [&](Index, Index p) {
          return is_sampled(p) ? 1 : p % 16 == 0 ? large : large * 0x0.fp-39;
        };
        const Draw of_b = [&](Index, Index p) {
          return is_sampled(p) ? 1 : p % 16 == 0 ? 0 : 1000;
        };
        const Matrix a = rows_of(k, plan.transposed ? of_b : of_a, 8);
        const Matrix b = columns_of(k, plan.transposed ? of_a : of_b, 8);
        EXPECT_TRUE(is_within_bound(a, b, multiply_by(plan, 1, a, b, 0, Matrix(8, 8)))) << large;
        if (large == 4) {
          EXPECT_EQ(refused_tiles, 0) << "the attack misses the fast path";
        }
      }
    }
  }
}

TEST_P(ScaledFp16, AllTilesTakeTheExactKernelIfHalfOfThemMust) {
  constexpr Index k = 256;
  const Index rows = is_complex() ? 512 : 1024;
  const Matrix b = columns_of(
      k, [&](Index, Index) { return ordinary(); }, 20);
  std::vector<int> refused;
  for (const Index sparse_rows : {rows / 8, rows / 2, rows}) {
    const Draw draw = [&](Index line, Index p) {
      return line < sparse_rows && p % 4 > 0 ? 0 : ordinary();
    };
    next_plan = 0;
    EXPECT_TRUE(is_within_bound(rows_of(k, draw, rows), b));
    refused.push_back(refused_tiles);
  }
  EXPECT_GT(refused[0], 0);
  EXPECT_EQ(refused, (std::vector{refused[0], 8 * refused[0], 8 * refused[0]}));
}

// A small workspace cuts B into panels along n, along k and along the batch. One matrix of the
// batch has a block that is refused early, and another one that is refused late.
TEST_P(ScaledFp16, EveryPlanInASmallWorkspaceLeavesOnlyRefusedTilesToTheExactKernel) {
  constexpr Index batch = 3;
  constexpr Index rows = 270;
  constexpr Index cols = 530;
  constexpr Index k = 704;
  const Draw integer = [&](Index, Index) { return static_cast<double>(below(9) - 4); };
  Matrix a = rows_of(k, integer, batch * rows);
  Matrix b = columns_of(batch * k, integer, cols);
  a(rows + 200, k - 1) = b(k + k - 1, 300) = NAN;
  a(2 * rows + 5, k - 40) = b(2 * k + k - 40, 529) = 65536;
  const Matrix c = small_integers(batch * rows, cols, Storage::rows, 3);
  const Matrix expected = plain_batch(2, a, b, -1, c, batch, scalar());
  // Only the product of the two large values is beyond float's integers.
  for (const Index workspace : {Index{1} << 20, Index{5} << 20, Index{12} << 20}) {
    for (const Plan& plan : plans({rows, cols, k, batch}, workspace)) {
      ASSERT_LE(plan.workspace_bytes, workspace);
      EXPECT_TRUE(near(multiply_by(plan, 2, a, b, -1, c, batch), expected, 1e-6));
      EXPECT_GT(refused_tiles, 0);
      EXPECT_LT(refused_tiles, is_complex() ? 50 : 30);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ScaledFp16, testing::ValuesIn(all_routes([](const Route& route) {
                           return route.kernel.find("scaled_fp16/") == 0;
                         })),
                         route_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(ScaledFp16);

}  // namespace
}  // namespace oblong::test
