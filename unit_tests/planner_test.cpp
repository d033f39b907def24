// The planner knows no Kokkos, so its choices for any GPU are tested on any machine.
#include <gtest/gtest.h>

#include <random>

#include "plan/plan.hpp"
#include "plan/strips.hpp"

namespace oblong::detail {
namespace {

constexpr Device h100{"H100", Hardware::hopper, 132};
constexpr Device a100{"A100", Hardware::ampere, 108};
constexpr Device v100{"V100", Hardware::gpu, 80};
constexpr Device b300{"B300", Hardware::ampere_bf16, 148};
constexpr Device host{"host", Hardware::host, host_multiprocessors};

Request request(Index m, Index n, Index k, ScalarKind scalar = ScalarKind::float32) {
  return {{m, n, k, 1}, scalar};
}

Plan plan(const Device& device, Index m, Index n, Index k,
          ScalarKind scalar = ScalarKind::float32) {
  return make_plan(request(m, n, k, scalar), device).value();
}

TEST(Planner, HeadlineShapesGetTheirVariantsEverywhere) {
  for (const Device& device : {h100, a100, v100, b300, host}) {
    SCOPED_TRACE(device.name);
    EXPECT_EQ(plan(device, 256, 256, 524288).variant, Variant::large_k);
    EXPECT_EQ(plan(device, 32768, 32768, 32).variant, Variant::small_k);
    EXPECT_EQ(plan(device, 32768, 32768, 64).variant, Variant::small_k);
    EXPECT_EQ(plan(device, 16384, 768, 2048).variant, Variant::blocked);
    EXPECT_EQ(plan(device, 4096, 4096, 4096).variant, Variant::blocked);
  }
}

TEST(Planner, LargeKFillsOneWaveOfWhateverGpu) {
  EXPECT_EQ(plan(h100, 256, 256, 524288).slices, 33);
  EXPECT_EQ(plan(h100, 256, 256, 524288).teams, 132);
  const int teams = plan({"H100 PCIe", Hardware::hopper, 114}, 256, 256, 400000).teams;
  EXPECT_GT(teams, 114 - 4) << "C has four tiles";
  EXPECT_LE(teams, 114);
  const int on_a100 = plan(a100, 256, 256, 400000).teams;
  EXPECT_GT(on_a100, hmma_teams * 108 - 8) << "C has eight tiles";
  EXPECT_LE(on_a100, hmma_teams * 108);
}

TEST(Planner, KIsSplitWhenTheTilesAreJustOverAWave) {
  EXPECT_EQ(plan(h100, Index{12} * 128, Index{11} * 128, 8192).variant, Variant::blocked);
  EXPECT_EQ(plan(h100, Index{12} * 128, Index{12} * 128, 8192).variant, Variant::large_k);
}

TEST(Planner, AShortKIsNotSplit) {
  EXPECT_EQ(plan(h100, 128, 128, 128).slices, 1);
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
  for (const Device& device : {h100, a100, b300})
    EXPECT_EQ(make_plan(declined, device)->engine, Engine::gpu_fma) << device.name;
  EXPECT_EQ(make_plan(declined, host)->engine, Engine::host_fma);
}

TEST(Planner, EmptyProductsNeedNoTeams) {
  EXPECT_EQ(plan(h100, 0, 5, 7).variant, Variant::none);
  EXPECT_EQ(plan(h100, 5, 0, 0).variant, Variant::none);
  EXPECT_EQ(plan(h100, 20, 14, 0).variant, Variant::scale);
}

TEST(Planner, RefusesWhatNoKernelTakes) {
  EXPECT_FALSE(make_plan(request(Index{1} << 30, Index{1} << 28, 100), h100));
}

TEST(Planner, EachScalarGetsItsTensorCores) {
  EXPECT_EQ(plan(h100, 4096, 4096, 4096, ScalarKind::float32).engine, Engine::wgmma);
  EXPECT_EQ(plan(h100, 4096, 4096, 4096, ScalarKind::complex32).engine, Engine::wgmma);
  EXPECT_EQ(plan(h100, 4096, 4096, 4096, ScalarKind::float64).engine, Engine::dmma);
  EXPECT_EQ(plan(h100, 4096, 4096, 4096, ScalarKind::complex64).engine, Engine::dmma);
  EXPECT_EQ(plan(a100, 4096, 4096, 4096, ScalarKind::float32).engine, Engine::hmma);
  EXPECT_EQ(plan(a100, 4096, 4096, 4096, ScalarKind::float64).engine, Engine::dmma);
  EXPECT_EQ(plan(b300, 4096, 4096, 4096, ScalarKind::float32).engine, Engine::hmma);
  EXPECT_EQ(plan(b300, 4096, 4096, 4096, ScalarKind::float64).engine, Engine::gpu_fma);
  EXPECT_EQ(plan(b300, 4000000, 16, 16, ScalarKind::float32).engine, Engine::gpu_fma);
  EXPECT_EQ(plan(v100, 4096, 4096, 4096, ScalarKind::float32).engine, Engine::gpu_fma);
  EXPECT_EQ(plan(v100, 4096, 4096, 4096, ScalarKind::float64).engine, Engine::gpu_fma);
}

TEST(Planner, ANarrowCGetsANarrowTileWhicheverWayItLies) {
  for (const ScalarKind scalar : {ScalarKind::float32, ScalarKind::float64}) {
    for (const bool wide : {false, true}) {
      const Plan narrow = plan(h100, wide ? 3 : 300000, wide ? 300000 : 3, 2000, scalar);
      EXPECT_LE(narrow.tile.n, 8);
      EXPECT_EQ(narrow.swapped, wide);
    }
  }
}

TEST(Planner, FewTilesGetSmallerOnesOrASplit) {
  for (const Index side : {500, 900, 1300}) {
    const Plan few = plan(h100, side, side, side, ScalarKind::float64);
    EXPECT_GT(few.teams, 0.85 * h100.multiprocessors) << side;
  }
}

TEST(Planner, PanelsHaveSeamsOnlyWhereRowsAreNotAligned) {
  Request odd = request(30001, 30001, 32);
  EXPECT_EQ(make_plan(odd, h100)->seam, 0);
  odd.c_aligned = false;
  EXPECT_EQ(make_plan(odd, h100)->seam, seam_columns);
}

TEST(Planner, ComplexNumbersThatAreNotAlignedWholeAvoidTheTensorCores) {
  alignas(16) const float memory[4] = {};
  Lowered product{{9, 9, 9, 1}, {memory, 9, 1, 0}, {memory, 9, 1, 0}, {nullptr, 9, 1, 0}, false};
  EXPECT_TRUE(make_request(product, ScalarKind::complex32, true).tensor_cores);
  product.b.data = memory + 1;
  EXPECT_FALSE(make_request(product, ScalarKind::complex32, true).tensor_cores);
  EXPECT_TRUE(make_request(product, ScalarKind::float32, true).tensor_cores);
}

TEST(Planner, ALongBf16SumIsCutBeforeItsErrorPassesThePromise) {
  EXPECT_EQ(plan(h100, 8192, 8192, 5000).passes, 1);
  EXPECT_EQ(plan(h100, 8192, 8192, 16000).passes, 2);
  EXPECT_EQ(plan(a100, 8192, 8192, 16000).passes, 2);
}

TEST(Planner, TallMatricesOfAnyWidthTakeStrips) {
  for (Index width = 1; width <= 16; ++width) {
    const Index rows = 30000001 / width;
    EXPECT_EQ(plan(h100, width, width, rows, ScalarKind::float64).variant, Variant::inner_product)
        << width;
    EXPECT_EQ(plan(h100, width, rows, width, ScalarKind::float64).variant, Variant::update)
        << width;
  }
}

TEST(Planner, ThePortableKernelsTakeStripsUntilASmallTileIsFilled) {
  for (const ScalarKind scalar : {ScalarKind::float64, ScalarKind::complex64}) {
    const Plan filled = plan(v100, 16, 16, 2000000, scalar);
    EXPECT_EQ(filled.variant, Variant::large_k);
    EXPECT_EQ(filled.tile.m * filled.tile.n, 16 * 16);
    for (Index width = 1; width <= 8; ++width) {
      const Index rows = 30000001 / width;
      const Variant dots = plan(v100, width, width, rows, scalar).variant;
      EXPECT_TRUE(dots == Variant::inner_product || (width <= 2 && dots == Variant::vectors))
          << width;
    }
    const Index widest_update = scalar == ScalarKind::float64 ? 15 : 16;
    for (Index width = 1; width <= widest_update; ++width) {
      EXPECT_EQ(plan(v100, 30000001 / width, width, width, scalar).variant, Variant::update)
          << width;
    }
  }
}

TEST(Planner, ALargeMatrixTimesAVectorGoesStraightToRegisters) {
  for (const Device& device : {h100, a100, v100}) {
    EXPECT_EQ(plan(device, 200000, 1, 2000).variant, Variant::vectors);
    EXPECT_EQ(plan(device, 1, 200000, 2000).variant, Variant::vectors);
  }
  EXPECT_NE(plan(host, 200000, 1, 2000).variant, Variant::vectors);
}

TEST(Planner, AGramMatrixReadsOneInput) {
  Request gram = request(24, 24, 4000000, ScalarKind::float64);
  const int length = make_plan(gram, h100)->tile.k;
  gram.one_input = true;
  EXPECT_TRUE(make_plan(gram, h100)->one_input);
  EXPECT_GE(make_plan(gram, h100)->tile.k, 2 * length);
}

TEST(Planner, AWideGramMatrixOfDoublesStaysInRegisters) {
  const auto stays = [](Index width, Index run, Index runs) {
    Request gram = request(width, width, run * runs, ScalarKind::float64);
    gram.runs = runs;
    gram.one_input = gram.upper_only = true;
    const Plan plan = make_plan(gram, h100).value();
    return plan.variant == Variant::inner_product && plan.size >= first_triangle;
  };
  for (const Index width : {33, 47, 57, 64}) EXPECT_TRUE(stays(width, 40003, 1)) << width;
  // The unit tests of mode_gram reach each of its ways to read with these.
  EXPECT_TRUE(stays(59, 61, 300));
  EXPECT_TRUE(stays(45, 60, 400));
  EXPECT_TRUE(stays(52, 30001, 1));
  EXPECT_TRUE(stays(64, 64, 4096));
  EXPECT_FALSE(stays(64, 2, 1000000)) << "steps would be mostly empty";
}

TEST(Planner, UpTo64ColumnsOneKernelWorksInPlace) {
  for (const Device& device : {h100, a100, v100, b300, host}) {
    for (int trial = 0; trial < 4 * 64; ++trial) {
      const Index width = trial / 4 + 1;
      Request in_place = request(1000000, width, 64, static_cast<ScalarKind>(trial % 4));
      in_place.in_place = true;
      const std::optional<Plan> plan = make_plan(in_place, device);
      ASSERT_TRUE(plan) << device.name << ", " << trial;
      EXPECT_GE(plan->tile.n, width);
      EXPECT_EQ(plan->workspace_bytes, 0);
      in_place.shape.n += 128;
      EXPECT_FALSE(make_plan(in_place, device));
    }
  }
}

void expect_strips_fit(const Plan& plan, Index m, Index n, ScalarKind scalar) {
  const bool dmma = plan.engine == Engine::dmma;
  const auto [rows, cols, depth] = plan.tile;
  const int cells = plan.variant == Variant::update
                        ? resident_cells(dmma, depth, cols) + strip_cells(dmma, depth, rows) +
                              strip_cells(dmma, cols, rows)
                        : strip_cells(dmma, rows, depth) + strip_cells(dmma, cols, depth);
  EXPECT_LE(cells * bytes_of(scalar), strip_bytes(dmma));
  EXPECT_GE(Index{plan.teams} * plan.tiles_per_panel,
            ceil_div(m, rows) * ceil_div(n, cols) * plan.slices);
  EXPECT_GE(plan.workspace_bytes, plan.slices > 1 ? plan.slices * m * n * bytes_of(scalar) : 0);
}

void expect_within_limits(const Plan& plan, Index m, Index n, Index k, ScalarKind scalar) {
  if (plan.swapped) std::swap(m, n);
  const Index pass_k = Index{plan.slices} * plan.slice_k;
  EXPECT_GE(plan.passes * pass_k, k);
  EXPECT_LT((plan.passes - 1) * pass_k, k);
  EXPECT_LE(plan.workspace_bytes, most_workspace_bytes);
  if (plan.variant == Variant::update || plan.variant == Variant::inner_product) {
    return expect_strips_fit(plan, m, n, scalar);
  }
  if (plan.variant == Variant::vectors) {
    EXPECT_LE(plan.tile.m * plan.crew, vector_teams[plan.size].threads * vector_rows);
    EXPECT_EQ(plan.teams, ceil_div(m, plan.tile.m) * ceil_div(n, plan.tile.n) * plan.slices);
    return;
  }
  EXPECT_LE(plan.slice_k, longest_run);
  EXPECT_EQ(plan.slices > 1, plan.variant == Variant::large_k);
  if (plan.slices > 1) {
    EXPECT_GE(plan.workspace_bytes, plan.slices * m * n * bytes_of(scalar));
    EXPECT_EQ(plan.slice_k % plan.tile.k, 0) << "slices must keep the operands' alignment";
  }
  const Index parts =
      ceil_div(m, plan.tile.m) * blocks_across(n, plan.tile.n, plan.seam) * plan.slices;
  EXPECT_LE(plan.teams, parts);
  EXPECT_LE(ceil_div(parts, plan.teams), most_tiles_per_team);
}

TEST(Planner, ItsShortCutsLoseNoBetterPlan) {
  std::mt19937_64 random(2);
  const auto extent = [&] {
    return 1 + static_cast<Index>(random() % (std::uint64_t{2} << random() % 16));
  };
  for (int trial = 0; trial < 2000 && !HasFailure(); ++trial) {
    Request any{{extent(), extent(), extent(), 1}, static_cast<ScalarKind>(trial % 4)};
    any.a_along_k = random() % 2 == 0;
    any.b_along_k = random() % 2 == 0;
    const double chosen = make_plan(any, h100)->nanoseconds;
    for (const Plan& other : all_plans(any, h100)) {
      // Two rules overrule the model: at most two vectors, and no tile of twice C's width.
      const Index width = other.swapped ? any.shape.m : any.shape.n;
      if (other.variant == Variant::vectors && width > 2) continue;
      if (other.engine == Engine::dmma && other.tile.n > 32 && other.tile.n >= 2 * width) continue;
      EXPECT_LE(chosen, other.nanoseconds) << trial;
    }
  }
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
    for (const Device& device : {h100, a100, v100, b300, host}) {
      SCOPED_TRACE(testing::Message() << m << " x " << n << " x " << k << " on " << device.name);
      const auto scalar = static_cast<ScalarKind>(trial % 4);
      expect_within_limits(plan(device, m, n, k, scalar), m, n, k, scalar);
      if (trial % 9 == 0) {
        for (const Plan& other : all_plans(request(m, n, k, scalar), device))
          expect_within_limits(other, m, n, k, scalar);
      }
      EXPECT_LE(make_generic_plan(request(m, n, k), 32, device).workspace_bytes,
                most_workspace_bytes);
    }
  }
}

}  // namespace
}  // namespace oblong::detail
