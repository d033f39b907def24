// When the FP16 kernels are chosen, and what they may ask for.
#include <gtest/gtest.h>

#include <random>

#include "plan/plan.hpp"

namespace oblong::detail {
namespace {

constexpr Device h100{"H100", capability::hopper, 132};

Request request(Index m, Index n, Index k, Index batch = 1) {
  return {{m, n, k, batch}, ScalarKind::float32};
}

Plan plan(const Request& product, const Device& device = h100) {
  return make_plan(product, device).value();
}

TEST(Fp16Planner, TheOperandThatIsReadMostOftenIsPacked) {
  const Plan tall = plan(request(16384, 768, 2048));
  const Plan wide = plan(request(768, 16384, 2048));
  EXPECT_EQ(tall.kernel, PackedFp16Spec::name);
  EXPECT_EQ(wide.kernel, PackedFp16Spec::name);
  EXPECT_FALSE(tall.transposed);
  EXPECT_TRUE(wide.transposed);
  EXPECT_EQ(plan(request(256, 256, 524288)).kernel, UnpackedFp16Spec::name);
}

TEST(Fp16Planner, ExactInputsAShortKOrShallowScratchKeepTheExactKernels) {
  Request exact = request(4096, 4096, 4096);
  Device shallow = h100;
  shallow.limits.deep_scratch_bytes = 0;
  EXPECT_EQ(plan(exact, shallow).kernel, WgmmaBlockedSpec::name);
  exact.exact_inputs = true;
  EXPECT_EQ(plan(exact).kernel, WgmmaBlockedSpec::name);
  EXPECT_EQ(plan(exact).workspace_bytes, 0);
  EXPECT_EQ(plan(request(8192, 8192, 127)).kernel, WgmmaBlockedSpec::name);
}

TEST(Fp16Planner, ASharedOperandIsPackedOnce) {
  Request shared = request(2000, 512, 1024, 50);
  shared.b_shared = true;
  const Plan chosen = plan(shared);
  ASSERT_EQ(chosen.kernel, PackedFp16Spec::name);
  EXPECT_EQ(params_of<PackedFp16Spec>(chosen)->panel.matrices, 50);
  EXPECT_LT(chosen.workspace_bytes, 3 << 20);
}

TEST(Fp16Planner, EveryPlanStaysWithinTheWorkspaceThatItIsGiven) {
  std::mt19937_64 random(5);
  const auto extent = [&](int most_bits) {
    return 1 + static_cast<Index>(random() % (std::uint64_t{2} << random() % most_bits));
  };
  int packed = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    Request any = request(extent(18), extent(18), extent(22), trial % 3 == 0 ? extent(10) : 1);
    any.scalar = trial % 2 == 0 ? ScalarKind::float32 : ScalarKind::complex32;
    any.b_shared = random() % 2 == 0;
    any.most_workspace = most_workspace_bytes >> random() % 12;
    for (const auto kernel : {PackedFp16Spec::name, UnpackedFp16Spec::name}) {
      for (const Plan& each : all_plans(any, h100, kernel)) {
        packed += kernel == PackedFp16Spec::name ? 1 : 0;
        ASSERT_LE(each.workspace_bytes, any.most_workspace) << trial;
        ASSERT_GE(each.passes * each.slices * each.slice_k, any.shape.k) << trial;
      }
    }
  }
  EXPECT_GT(packed, 1000);
}

}  // namespace
}  // namespace oblong::detail
