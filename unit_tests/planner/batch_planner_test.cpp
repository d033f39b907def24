// The planner's choices for batches, on any machine.
#include <gtest/gtest.h>

#include <random>

#include "plan/plan.hpp"

namespace oblong::detail {
namespace {

constexpr Device h100{"H100", capability::hopper, 132};
constexpr Device host{"host", capability::cpu, host_multiprocessors};

Request batch_of(const Shape& shape, bool interleaved, ScalarKind scalar = ScalarKind::float64) {
  Request request{shape, scalar};
  request.a_along_batch = request.b_along_batch = request.c_along_batch = interleaved;
  return request;
}

TEST(BatchPlanner, SmallMatricesGoManyToATeamInBothOrders) {
  for (const Device& device : {h100, host}) {
    for (Index side = 2; side <= 8; ++side) {
      for (const bool interleaved : {false, true}) {
        const Plan plan =
            make_plan(batch_of({side, side, side, 1000000}, interleaved), device).value();
        ASSERT_EQ(plan.variant, BatchedSpec::variant) << side << " on " << device.name;
        EXPECT_GE(params_of<BatchedSpec>(plan)->matrices, 8) << side << " on " << device.name;
      }
    }
  }
}

TEST(BatchPlanner, ATeamTakesWholeSectorsOfAnInterleavedBatch) {
  for (Index side = 9; side <= 100; ++side) {
    const Plan plan = make_plan(batch_of({side, side, side, 20000}, true), h100).value();
    ASSERT_EQ(plan.variant, BatchedSpec::variant) << side;
    EXPECT_EQ(params_of<BatchedSpec>(plan)->matrices * sizeof(double) % sector_bytes, 0U) << side;
  }
}

TEST(BatchPlanner, LargeMatricesTakeTheTensorCores) {
  const Request large = batch_of({512, 2048, 1024, 128}, false, ScalarKind::float32);
  EXPECT_EQ(make_plan(large, h100).value().kernel, PackedFp16Spec::name);
}

void expect_fits(const Plan& plan, const Request& request, bool on_host) {
  const auto& [m, n, k, batch] = request.shape;
  const auto [rows, cols, depth] = plan.tile;
  const BatchedSpec::Params& params = *params_of<BatchedSpec>(plan);
  const BatchConfig& team = batch_configs[params.config];
  const int bytes = bytes_of(request.scalar);
  const auto bytes_of_subtensor = [&](const SubtensorOrder& order, int lines, int length) {
    return lay_out_subtensor(order, params.matrices, lines, length, bytes).cells * bytes;
  };
  EXPECT_LE(params.matrices * ceil_div(rows, team.rows) * ceil_div(cols, team.cols), team.threads);
  EXPECT_LE(std::min<Index>(params.stages, ceil_div(k, depth)) *
                (bytes_of_subtensor(params.a_order, rows, depth) +
                 bytes_of_subtensor(params.b_order, cols, depth)),
            batch_shared_bytes(on_host));
  if (!params.c_order.along_batch) {
    EXPECT_LE(bytes_of_subtensor(params.c_order, rows, cols), batch_shared_bytes(on_host));
  }
  EXPECT_EQ(plan.teams, ceil_div(batch, params.matrices) * ceil_div(m, rows) * ceil_div(n, cols));
}

TEST(BatchPlanner, EverySmallBatchPlanFitsItsTeam) {
  std::mt19937_64 random(3);
  const auto extent = [&](int most_bits) {
    return 1 + static_cast<Index>(random() % (std::uint64_t{2} << random() % most_bits));
  };
  int plans = 0;
  for (int trial = 0; trial < 2000 && !HasFailure(); ++trial) {
    Request request{{extent(9), extent(9), extent(11), extent(20)},
                    static_cast<ScalarKind>(trial % 4)};
    for (bool* flag : {&request.a_along_k, &request.b_along_k, &request.c_down,
                       &request.a_along_batch, &request.b_along_batch, &request.c_along_batch})
      *flag = random() % 2 == 0;
    request.b_shared = !request.b_along_batch && random() % 4 == 0;
    for (const Device& device : {h100, host}) {
      SCOPED_TRACE(testing::Message() << "trial " << trial << " on " << device.name);
      for (const Plan& plan : all_plans(request, device)) {
        if (plan.variant != BatchedSpec::variant) continue;
        expect_fits(plan, plan.transposed ? transposed_request(request) : request, is_cpu(device));
        ++plans;
      }
    }
  }
  EXPECT_GT(plans, 2000);
}

}  // namespace
}  // namespace oblong::detail
