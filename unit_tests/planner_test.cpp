// The planner knows no Kokkos, so its choices for any GPU are tested on any machine.
#include <gtest/gtest.h>

#include <random>

#include "plan/plan.hpp"

namespace oblong::detail {
namespace {

constexpr Device h100{"H100", Engine::wgmma, 132};
constexpr Device a100{"A100", Engine::gpu_fma, 108};
constexpr Device host{"host", Engine::host_fma, host_multiprocessors};

Request request(Index m, Index n, Index k) { return {{m, n, k, 1}, sizeof(float)}; }

Plan plan(const Device& device, Index m, Index n, Index k) {
  return make_plan(request(m, n, k), device).value();
}

TEST(Planner, HeadlineShapesGetTheirVariantsEverywhere) {
  for (const Device& device : {h100, a100, host}) {
    SCOPED_TRACE(device.name);
    EXPECT_EQ(plan(device, 256, 256, 524288).variant, Variant::large_k);
    EXPECT_EQ(plan(device, 32768, 32768, 32).variant, Variant::small_k);
    EXPECT_EQ(plan(device, 32768, 32768, 64).variant, Variant::small_k);
    EXPECT_EQ(plan(device, 16384, 768, 2048).variant, Variant::blocked);
    EXPECT_EQ(plan(device, 4096, 4096, 4096).variant, Variant::blocked);
    EXPECT_EQ(plan(device, 4096, 4096, 4096).engine, device.engine);
  }
}

TEST(Planner, LargeKFillsOneWaveOfWhateverGpu) {
  EXPECT_EQ(plan(h100, 256, 256, 524288).slices, 33);
  EXPECT_EQ(plan(h100, 256, 256, 524288).teams, 132);
  EXPECT_EQ(plan({"H100 PCIe", Engine::wgmma, 114}, 256, 256, 400000).teams, 112);
}

TEST(Planner, KIsSplitWhenTheTilesAreJustOverAWave) {
  EXPECT_EQ(plan(h100, Index{12} * 128, Index{11} * 128, 8192).variant, Variant::blocked);
  EXPECT_EQ(plan(h100, Index{12} * 128, Index{12} * 128, 8192).variant, Variant::large_k);
}

TEST(Planner, AShortKIsNotSplit) {
  EXPECT_EQ(plan(h100, 128, 128, 128).variant, Variant::blocked);
  EXPECT_EQ(plan(host, 64, 64, 1000).variant, Variant::blocked);
}

TEST(Planner, ThePanelNarrowsAsKGrows) {
  EXPECT_EQ(plan(h100, 9000, 9000, 32).tile.n, 128);
  EXPECT_EQ(plan(h100, 9000, 9000, 49).tile.n, 96);
  EXPECT_EQ(plan(h100, 9000, 9000, 65).tile.n, 64);
  EXPECT_EQ(plan(h100, 9000, 9000, 97).variant, Variant::blocked);
}

TEST(Planner, TensorCoresCanBeDeclined) {
  Request declined = request(4096, 4096, 4096);
  declined.tensor_cores = false;
  EXPECT_EQ(make_plan(declined, h100)->engine, Engine::gpu_fma);
  EXPECT_EQ(make_plan(declined, host)->engine, Engine::host_fma);
}

TEST(Planner, EmptyProductsNeedNoTeams) {
  EXPECT_EQ(plan(h100, 0, 5, 7).variant, Variant::none);
  EXPECT_EQ(plan(h100, 5, 0, 0).variant, Variant::none);
  EXPECT_EQ(plan(h100, 20, 14, 0).variant, Variant::scale);
}

TEST(Planner, RefusesWhatNoKernelTakes) {
  EXPECT_FALSE(make_plan(request(Index{1} << 30, Index{1} << 28, 100), h100));
  Request forced = request(100, 100, 97);
  forced.forced = Variant::small_k;
  EXPECT_FALSE(make_plan(forced, h100));
}

void expect_within_limits(const Plan& plan, Index m, Index n, Index k) {
  const Index pass_k = Index{plan.slices} * plan.slice_k;
  EXPECT_GE(plan.passes * pass_k, k);
  EXPECT_LT((plan.passes - 1) * pass_k, k);
  EXPECT_LE(plan.slice_k, longest_run);
  EXPECT_LE(plan.workspace_bytes, most_workspace_bytes);
  EXPECT_EQ(plan.slices > 1, plan.variant == Variant::large_k);
  if (plan.slices > 1) {
    EXPECT_GE(plan.workspace_bytes, plan.slices * m * n * 4);
    EXPECT_EQ(plan.slice_k % plan.tile.k, 0) << "slices must keep the operands' alignment";
  }
  const Index parts = ceil_div(m, plan.tile.m) * ceil_div(n, plan.tile.n) * plan.slices;
  EXPECT_LE(plan.teams, parts);
  EXPECT_LE(ceil_div(parts, plan.teams), most_tiles_per_team);
}

TEST(Planner, EveryPlanCoversKWithinTheKernelsLimits) {
  std::mt19937_64 random(1);
  const auto extent = [&](int most_bits) {
    return 1 + static_cast<Index>(random() % (std::uint64_t{2} << random() % most_bits));
  };
  for (int trial = 0; trial < 20000 && !HasFailure(); ++trial) {
    const Index m = extent(20);
    const Index n = extent(20);
    const Index k = extent(40);
    for (const Device& device : {h100, a100, host}) {
      SCOPED_TRACE(testing::Message() << m << " x " << n << " x " << k << " on " << device.name);
      expect_within_limits(plan(device, m, n, k), m, n, k);
    }
  }
}

}  // namespace
}  // namespace oblong::detail
