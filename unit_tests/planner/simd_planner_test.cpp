// The planner's choices for a CPU's vectors, on any machine.
#include <gtest/gtest.h>

#include <random>

#include "plan/plan.hpp"

namespace oblong::detail {
namespace {

Device cpu(int threads = 1, Simd simd = Simd::avx512) {
  return {"CPU", capability::cpu, host_multiprocessors, simd, threads};
}

Plan plan(const Request& request, const Device& device = cpu()) {
  return make_plan(request, device).value();
}

SimdSpec::Params params(const Plan& plan) { return std::get<Choice<SimdSpec>>(plan.choice).params; }

Request by_rows(Index m, Index n, Index k, ScalarKind scalar = ScalarKind::float32) {
  Request request{{m, n, k, 1}, scalar};
  request.b_along_k = false;
  return request;
}

TEST(SimdPlanner, HeadlineShapesGetTheirVariants) {
  for (const Simd simd : {Simd::baseline, Simd::avx2, Simd::avx512}) {
    EXPECT_EQ(plan(by_rows(256, 256, 524288), cpu(1, simd)).variant, variants::large_k);
    EXPECT_EQ(plan(by_rows(32768, 32768, 32), cpu(1, simd)).variant, variants::small_k);
    EXPECT_EQ(plan(by_rows(4096, 4096, 4096), cpu(1, simd)).variant, variants::blocked);
    EXPECT_EQ(params(plan(by_rows(4096, 4096, 4096), cpu(1, simd))).simd, simd);
  }
}

TEST(SimdPlanner, VectorsLieAlongWhatIsLongAndContiguous) {
  EXPECT_EQ(params(plan({{3, 3, 1000000, 1}, ScalarKind::float64})).loop, SimdLoop::dots);
  Request times_a_vector{{1000000, 1, 30, 1}, ScalarKind::float64};
  times_a_vector.a_along_k = false;
  EXPECT_TRUE(plan(times_a_vector).transposed);
  EXPECT_EQ(params(plan(times_a_vector)).loop, SimdLoop::panels);
}

TEST(SimdPlanner, EveryThreadGetsWorkUnlessThereIsLittle) {
  for (const int threads : {2, 7, 64}) {
    for (const Request& large :
         {by_rows(2048, 2048, 2048), by_rows(256, 256, 524288), by_rows(4, 4, 10000000),
          by_rows(8, 1000000, 8), by_rows(1000000, 8, 8)}) {
      EXPECT_GE(plan(large, cpu(threads)).teams, threads)
          << large.shape.m << " x " << large.shape.n;
    }
    EXPECT_EQ(plan(by_rows(16, 16, 16), cpu(threads)).teams, 1);
  }
}

TEST(SimdPlanner, InPlaceATeamTakesItsLinesOfVWhole) {
  for (int trial = 0; trial < 8 * 64; ++trial) {
    const Index width = trial / 8 + 1;
    Request request{{1000000, width, 64, 1}, static_cast<ScalarKind>(trial % 4)};
    request.in_place = true;
    request.a_along_k = trial % 8 < 4;
    request.c_down = !request.a_along_k && width > 1;
    const Plan chosen = plan(request, cpu(37));
    ASSERT_EQ(chosen.kernel, SimdSpec::name) << trial;
    EXPECT_GE(chosen.transposed ? chosen.tile.m : params(chosen).block_n, width) << trial;
    EXPECT_GE(chosen.tile.k, 64) << trial;
  }
}

void expect_within_limits(const Plan& plan, const Request& request) {
  const auto [m, n, k, batch] = plan.transposed ? transposed_request(request).shape : request.shape;
  const Index pass_k = Index{plan.slices} * plan.slice_k;
  EXPECT_GE(plan.passes * pass_k, k);
  EXPECT_LT((plan.passes - 1) * pass_k, k);
  EXPECT_LE(plan.slice_k, longest_accumulation);
  EXPECT_LE(plan.workspace_bytes, most_workspace_bytes);
  EXPECT_GE(plan.teams * params(plan).tiles_per_team,
            ceil_div(m, plan.tile.m) * ceil_div(n, plan.tile.n) * plan.slices * batch);
  const int bytes = bytes_of(request.scalar);
  const int vector_bytes = simd_sizes[static_cast<int>(params(plan).simd)].vector_bytes;
  if (params(plan).loop == SimdLoop::dots) {
    EXPECT_LE(std::max(plan.tile.m, plan.tile.n), widest_dots);
    EXPECT_LE((plan.tile.m + plan.tile.n) * (plan.tile.k * bytes + 128), largest_simd_block);
    EXPECT_LE(plan.tile.k * bytes / vector_bytes, simd_kc);
  } else {
    EXPECT_LE(round_up(Index{params(plan).block_n} * bytes, Index{simd_across} * vector_bytes) *
                  (plan.tile.k | 1),
              largest_simd_block / (params(plan).staged_cols > 0 ? 2 : 1));
    EXPECT_LE(plan.tile.k, simd_kc);
    if (is_single_kind(request.scalar) && plan.slices == 1 && params(plan).staged_cols == 0) {
      EXPECT_LE(ceil_div(k, plan.tile.k), simd_kc) << "partial sums that are added straight to C";
    }
  }
}

TEST(SimdPlanner, EveryPlanFitsAndSumsInAnOrderThatNoThreadCountChanges) {
  std::mt19937_64 random(3);
  const auto extent = [&](int most_bits) {
    return 1 + static_cast<Index>(random() % (std::uint64_t{2} << random() % most_bits));
  };
  const auto order = [](const Plan& x) {
    return std::tuple(params(x).loop, x.transposed, x.slices, x.slice_k, x.tile.k,
                      params(x).block_n);
  };
  for (int trial = 0; trial < 12000 && !HasFailure(); ++trial) {
    Request any{{extent(20), extent(20), extent(30), trial % 5 == 0 ? extent(6) : 1},
                static_cast<ScalarKind>(trial % 4)};
    any.a_along_k = random() % 2 == 0;
    any.b_along_k = random() % 2 == 0;
    const auto simd = static_cast<Simd>(1 + trial % 3);
    const Device many = cpu(static_cast<int>(extent(9)), simd);
    SCOPED_TRACE(trial);
    const Plan alone = plan(any, cpu(1, simd));
    ASSERT_EQ(alone.kernel, plan(any, many).kernel);
    if (alone.kernel == SimdSpec::name) {
      EXPECT_EQ(order(alone), order(plan(any, many)));
    }
    for (const Plan& other : all_plans(any, many)) {
      if (other.kernel == SimdSpec::name) expect_within_limits(other, any);
    }
  }
}

}  // namespace
}  // namespace oblong::detail
