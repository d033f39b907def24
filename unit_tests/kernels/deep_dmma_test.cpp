// The deep FP64 kernel's plans that the general tests do not reach: split tails behind whole waves,
// and several matrices in one job.
#include <cmath>
#include <random>

#include "support/route.hpp"

namespace oblong::test {
namespace {

using detail::DeepDmmaSpec;
using detail::Plan;

class DeepDmma : public EachRoute {
 protected:
  /// Tries each wanted plan of a device with five multiprocessors, and returns how many there are.
  int expect_exact(const detail::Shape& shape,
                   const std::function<bool(const DeepDmmaSpec::Params&)>& wanted) {
    const auto& [m, n, k, batch] = shape;
    Matrix a = integers(batch * m, k);
    Matrix b = integers(batch * k, n);
    a.conjugate = random_() % 2 == 0;
    b.conjugate = random_() % 2 == 0;
    const Matrix c = integers(batch * m, n);
    const Matrix expected = plain_batch({2, 1}, a, b, {-3, 2}, c, batch, scalar());
    int tried = 0;
    const detail::Device device{"", detail::capability::hopper, 5};
    for (const Plan& plan : all_plans({shape, scalar()}, device, DeepDmmaSpec::name)) {
      if (!wanted(*detail::params_of<DeepDmmaSpec>(plan))) continue;
      ++tried;
      EXPECT_TRUE(same(multiply_by(plan, {2, 1}, a, b, {-3, 2}, c, batch), expected))
          << batch << " of " << m << " x " << n << " x " << k << " in tiles of " << plan.tile.m
          << " x " << plan.tile.n;
    }
    return tried;
  }

 private:
  Matrix integers(Index rows, Index cols) {
    return Matrix(rows, cols, all_storages.at(random_() % all_storages.size()))
        .fill_with_integers(random_(), is_complex());
  }

  std::mt19937 random_;
};

bool has_tail(const DeepDmmaSpec::Params& params) { return params.tail.tiles > 0; }
bool has_groups(const DeepDmmaSpec::Params& params) { return params.warps.matrices > 1; }

TEST_P(DeepDmma, ASplitTailFollowsWholeWaves) {
  for (const detail::Shape& shape :
       {detail::Shape{270, 262, 200, 1}, {131, 399, 77, 1}, {70, 50, 301, 3}, {200, 202, 130, 2}})
    EXPECT_GT(expect_exact(shape, has_tail), 0);
}

TEST_P(DeepDmma, EachPassSplitsItsOwnTail) {
  EXPECT_GT(expect_exact({17, 9, 2 * detail::longest_accumulation + 9, 1}, has_tail), 0);
}

// No batch fills its last group.
TEST_P(DeepDmma, AJobTakesSeveralSmallMatrices) {
  for (Index side = 1; side <= 64; side += side < 18 ? 1 : 5) {
    EXPECT_GT(expect_exact({side, side, side, 43}, has_groups), 0);
    EXPECT_GT(expect_exact({side, 1 + side * 7 % 30, 150 - side, 11}, has_groups), 0);
  }
}

INSTANTIATE_TEST_SUITE_P(, DeepDmma, testing::ValuesIn(all_routes([](const Route& route) {
                           return route.kernel == DeepDmmaSpec::name &&
                                  route.variant == detail::variants::blocked;
                         })),
                         route_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(DeepDmma);

}  // namespace
}  // namespace oblong::test
