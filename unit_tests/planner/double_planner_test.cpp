// The plans for double on a described H100: the deep FP64 kernel's, and what a budget buys.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "plan/plan.hpp"

namespace oblong::test {
namespace {

using detail::DeepDmmaSpec;
using detail::Index;
using detail::Plan;
using detail::Request;
using detail::ResiduesSpec;
using detail::ScalarKind;

const detail::Device h100{"H100", detail::capability::hopper, 132};
constexpr Index gibibyte = Index{1} << 30;

Request cube(Index side, Index budget, ScalarKind scalar = ScalarKind::float64) {
  Request request{{side, side, side, 1}, scalar};
  request.budget = budget;
  return request;
}

std::string_view kernel_for(const Request& request, const detail::Device& device = h100) {
  return make_plan(request, device).value().kernel;
}

Request any_request(std::mt19937& random) {
  const auto extent = [&](double bits) {
    return static_cast<Index>(std::exp2(std::uniform_real_distribution(0.0, bits)(random)));
  };
  Request request{{extent(17), extent(17), extent(20), random() % 3 == 0 ? extent(10) : 1},
                  random() % 2 == 0 ? ScalarKind::float64 : ScalarKind::complex64};
  request.a_along_k = random() % 2 == 0;
  request.b_along_k = random() % 2 == 0;
  request.b_shared = request.shape.batch > 1 && random() % 2 == 0;
  request.most_workspace = detail::most_workspace_bytes >> random() % 12;
  request.budget = extent(10) << 25;
  return request;
}

TEST(DoublePlanner, ALargeProductTakesInt8OnlyWithABudgetAndWithoutExactInputs) {
  for (const ScalarKind scalar : {ScalarKind::float64, ScalarKind::complex64}) {
    Request request = cube(4096, 4 * gibibyte, scalar);
    EXPECT_EQ(kernel_for(request), ResiduesSpec::name);
    request.exact_inputs = true;
    EXPECT_EQ(kernel_for(request), DeepDmmaSpec::name);
    EXPECT_EQ(kernel_for(cube(4096, 0, scalar)), DeepDmmaSpec::name);
  }
}

TEST(DoublePlanner, ABudgetIsLeftUnusedWhereItBuysNothing) {
  EXPECT_EQ(kernel_for(cube(1024, 4 * gibibyte)), DeepDmmaSpec::name);
  Request short_k = cube(8192, 4 * gibibyte);
  short_k.shape.k = 256;
  EXPECT_EQ(kernel_for(short_k), DeepDmmaSpec::name);
}

TEST(DoublePlanner, AShortBudgetTakesTheProductInParts) {
  const Plan plan = make_plan(cube(16384, 2 * gibibyte), h100).value();
  EXPECT_EQ(plan.kernel, ResiduesSpec::name);
  EXPECT_LE(plan.workspace_bytes, 2 * gibibyte);
}

TEST(DoublePlanner, WithoutDeepScratchNeitherKernelIsListed) {
  detail::Device shallow = h100;
  shallow.limits.deep_scratch_bytes = 0;
  EXPECT_EQ(kernel_for(cube(4096, 4 * gibibyte), shallow), "dmma/blocked");
}

TEST(DoublePlanner, APartEmptyLastWaveIsSplitOnlyIfTheCallMayTakeWorkspace) {
  // 23 x 23 of the largest tiles are four waves and one tile.
  Request request = cube(23 * Index{128}, 0);
  const Plan plan = make_plan(request, h100).value();
  EXPECT_GT(detail::params_of<DeepDmmaSpec>(plan)->tail.slices, 1);
  request.kernel_workspace = false;
  EXPECT_EQ(make_plan(request, h100).value().workspace_bytes, 0);
}

TEST(DoublePlanner, AProductThatCanDoWithoutWorkspaceElsewhereCanWithDeepScratch) {
  detail::Device shallow = h100;
  shallow.limits.deep_scratch_bytes = 0;
  std::mt19937 random(18);
  int gave_up_workspace = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    Request request = any_request(random);
    if (make_plan(request, shallow).value().workspace_bytes > 0) continue;
    gave_up_workspace += make_plan(request, h100).value().workspace_bytes > 0 ? 1 : 0;
    request.kernel_workspace = false;
    ASSERT_EQ(make_plan(request, h100).value().workspace_bytes, 0);
  }
  EXPECT_GT(gave_up_workspace, 10);
}

TEST(DoublePlanner, EveryPlanFitsItsMemory) {
  std::mt19937 random(18);
  int int8_plans = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Request request = any_request(random);
    for (const Plan& plan : all_plans(request, h100, ResiduesSpec::name)) {
      ++int8_plans;
      ASSERT_LE(plan.workspace_bytes, request.budget);
      ASSERT_LE(plan.slice_k, detail::longest_accumulation);
    }
    // The operands may lie otherwise than the request says.
    Request other = request;
    other.a_along_k = random() % 2 == 0;
    other.b_along_k = random() % 2 == 0;
    for (const Plan& plan : all_plans(request, h100, DeepDmmaSpec::name)) {
      ASSERT_LE(plan.workspace_bytes, request.most_workspace);
      const int matrices = detail::params_of<DeepDmmaSpec>(plan)->warps.matrices;
      ASSERT_GE(detail::RingLayout(other, plan.tile, matrices).stages, 1);
    }
  }
  EXPECT_GT(int8_plans, 300);
}

}  // namespace
}  // namespace oblong::test
