// The planner knows no Kokkos, so its choices for any GPU are tested on any machine.
#include <gtest/gtest.h>

#include <random>

#include "plan/plan.hpp"
#include "support/cards.hpp"

namespace oblong::detail {
namespace {

constexpr Device h100{"H100", capability::hopper, 132};
constexpr Device shallow_h100 = [] {
  Device device = h100;
  device.limits.deep_scratch_bytes = 0;
  return device;
}();
constexpr Device a100{"A100", capability::ampere, 108};
constexpr Device v100{"V100", capability::gpu, 80};
constexpr Device b300{"B300", test::without_fp64(capability::ampere), 148};
constexpr Device host{"host", capability::cpu, host_multiprocessors};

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
    EXPECT_EQ(plan(device, 256, 256, 524288).variant, variants::large_k);
    EXPECT_EQ(plan(device, 32768, 32768, 32).variant, variants::small_k);
    EXPECT_EQ(plan(device, 32768, 32768, 64).variant, variants::small_k);
    EXPECT_EQ(plan(device, 16384, 768, 2048).variant, variants::blocked);
    EXPECT_EQ(plan(device, 4096, 4096, 4096).variant, variants::blocked);
  }
}

TEST(Planner, LargeKFillsOneWaveOfWhateverGpu) {
  EXPECT_EQ(plan(h100, 256, 256, 524288).slices, 33);
  EXPECT_EQ(plan(h100, 256, 256, 524288).teams, 132);
  const Index teams = plan({"H100 PCIe", capability::hopper, 114}, 256, 256, 400000).teams;
  EXPECT_GT(teams, 114 - 4) << "C has four tiles";
  EXPECT_LE(teams, 114);
  const Index on_a100 = plan(a100, 256, 256, 400000).teams;
  EXPECT_GT(on_a100, hmma_teams * 108 - 8) << "C has eight tiles";
  EXPECT_LE(on_a100, hmma_teams * 108);
}

TEST(Planner, KIsSplitWhenTheTilesAreJustOverAWave) {
  EXPECT_EQ(plan(h100, Index{12} * 128, Index{11} * 128, 8192).variant, variants::blocked);
  EXPECT_EQ(plan(h100, Index{12} * 128, Index{12} * 128, 8192).variant, variants::large_k);
}

TEST(Planner, AShortKIsNotSplit) {
  EXPECT_EQ(plan(h100, 128, 128, 128).slices, 1);
  EXPECT_EQ(plan(host, 64, 64, 1000).variant, variants::blocked);
}

TEST(Planner, ThePanelNarrowsAsKGrows) {
  EXPECT_EQ(plan(shallow_h100, 9000, 9000, 32).tile.n, 128);
  EXPECT_EQ(plan(shallow_h100, 9000, 9000, 49).tile.n, 96);
  EXPECT_EQ(plan(shallow_h100, 9000, 9000, 65).tile.n, 64);
  EXPECT_EQ(plan(shallow_h100, 9000, 9000, 97).variant, variants::blocked);
}

TEST(Planner, DeepScratchWidensThePanel) {
  for (const Index k : {49, 64, 65, 96})
    EXPECT_EQ(plan(h100, 16384, 16384, k).kernel, DeepSmallKSpec::name) << k;
}

TEST(Planner, TensorCoresCanBeDeclined) {
  Request declined = request(4096, 4096, 4096);
  declined.tensor_cores = false;
  for (const Device& device : {h100, a100, b300})
    EXPECT_EQ(make_plan(declined, device)->kernel, "fma/blocked") << device.name;
  EXPECT_EQ(make_plan(declined, host)->kernel, "fma/blocked");
}

TEST(Planner, EmptyProductsNeedNoTeams) {
  EXPECT_EQ(plan(h100, 0, 5, 7).variant, variants::none);
  EXPECT_EQ(plan(h100, 5, 0, 0).variant, variants::none);
  EXPECT_EQ(plan(h100, 20, 14, 0).variant, ScaleSpec::variant);
}

TEST(Planner, RefusesWhatNoKernelTakes) {
  EXPECT_FALSE(make_plan(request(Index{1} << 30, Index{1} << 28, 100), h100));
}

TEST(Planner, EachScalarGetsItsTensorCores) {
  EXPECT_EQ(plan(h100, 4096, 4096, 4096, ScalarKind::float32).kernel, "scaled_fp16/packed");
  EXPECT_EQ(plan(h100, 4096, 4096, 4096, ScalarKind::complex32).kernel, "scaled_fp16/packed");
  EXPECT_EQ(plan(h100, 4096, 4096, 4096, ScalarKind::float64).kernel, "deep_dmma");
  EXPECT_EQ(plan(h100, 4096, 4096, 4096, ScalarKind::complex64).kernel, "deep_dmma");
  EXPECT_EQ(plan(a100, 4096, 4096, 4096, ScalarKind::float32).kernel, "split_float/hmma_blocked");
  EXPECT_EQ(plan(a100, 4096, 4096, 4096, ScalarKind::float64).kernel, "dmma/blocked");
  EXPECT_EQ(plan(b300, 4096, 4096, 4096, ScalarKind::float32).kernel, "split_float/hmma_blocked");
  EXPECT_EQ(plan(b300, 4096, 4096, 4096, ScalarKind::float64).kernel, "fma/blocked");
  EXPECT_EQ(plan(b300, 4000000, 16, 16, ScalarKind::float32).needs, Capabilities{});
  EXPECT_EQ(plan(v100, 4096, 4096, 4096, ScalarKind::float32).kernel, "fma/blocked");
  EXPECT_EQ(plan(v100, 4096, 4096, 4096, ScalarKind::float64).kernel, "fma/blocked");
}

TEST(Planner, ANarrowCGetsANarrowTileWhicheverWayItLies) {
  for (const ScalarKind scalar : {ScalarKind::float32, ScalarKind::float64}) {
    for (const bool wide : {false, true}) {
      const Plan narrow = plan(h100, wide ? 3 : 300000, wide ? 300000 : 3, 2000, scalar);
      EXPECT_LE(narrow.tile.n, 8);
      EXPECT_EQ(narrow.transposed, wide);
    }
  }
}

TEST(Planner, FewTilesGetSmallerOnesOrASplit) {
  for (const Index side : {500, 900, 1300}) {
    const Plan few = plan(h100, side, side, side, ScalarKind::float64);
    EXPECT_GT(few.teams, 0.85 * h100.multiprocessors) << side;
  }
}

TEST(Planner, RowsThatAreNotAlignedAreTakenByClassOrWithHalos) {
  Request odd = request(30001, 30001, 32);
  const auto way = [&] {
    const Blocking block = make_plan(odd, h100)->block;
    return std::pair(block.row_classes, block.halo);
  };
  EXPECT_EQ(way(), std::pair(1, 0));
  odd.c_aligned = false;
  EXPECT_EQ(way(), std::pair(aligned_row_classes, 0));
  odd.shape.m = 1500;
  EXPECT_EQ(way(), std::pair(1, halo_columns));
}

TEST(Planner, ComplexNumbersThatAreNotAlignedWholeAvoidTheTensorCores) {
  alignas(16) const float memory[4] = {};
  Lowered product{{9, 9, 9, 1}, {memory, 9, 1, 0}, {memory, 9, 1, 0}, {nullptr, 9, 1, 0}};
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

TEST(Planner, TallMatricesOfThreeOrMoreColumnsTakePanels) {
  for (Index width = 3; width <= 16; ++width) {
    const Index rows = 30000001 / width;
    EXPECT_EQ(plan(h100, width, width, rows, ScalarKind::float64).variant, variants::inner_product)
        << width;
    EXPECT_EQ(plan(h100, width, rows, width, ScalarKind::float64).variant, variants::update)
        << width;
  }
}

TEST(Planner, ThePortableKernelsTakePanelsUntilASmallTileIsFilled) {
  for (const ScalarKind scalar : {ScalarKind::float64, ScalarKind::complex64}) {
    const Plan filled = plan(v100, 16, 16, 2000000, scalar);
    EXPECT_EQ(filled.variant, variants::large_k);
    EXPECT_EQ(filled.tile.m * filled.tile.n, 16 * 16);
    for (Index width = 1; width < 8; ++width) {
      const Index rows = 30000001 / width;
      const Variant dots = plan(v100, width, width, rows, scalar).variant;
      EXPECT_TRUE(dots == variants::inner_product || (width <= 2 && dots == GemvSpec::variant))
          << width;
    }
    const Index widest_update = scalar == ScalarKind::float64 ? 15 : 16;
    for (Index width = 3; width <= widest_update; ++width) {
      EXPECT_EQ(plan(v100, 30000001 / width, width, width, scalar).variant, variants::update)
          << width;
    }
  }
}

TEST(Planner, ALargeMatrixTimesAVectorGoesStraightToRegisters) {
  for (const Device& device : {h100, a100, v100}) {
    EXPECT_EQ(plan(device, 200000, 1, 2000).variant, GemvSpec::variant);
    EXPECT_EQ(plan(device, 1, 200000, 2000).variant, GemvSpec::variant);
  }
  EXPECT_NE(plan(host, 200000, 1, 2000).variant, GemvSpec::variant);
}

TEST(Planner, OneVectorTakesGemvWhateverTheMatrixButItsOwnNormDoesNot) {
  for (const auto& [m, k] :
       {std::pair<Index, Index>(1, 1), {16000000, 1}, {1, 16000000}, {30, 4000000}, {4000, 2000}}) {
    EXPECT_EQ(plan(h100, m, 1, k, ScalarKind::complex64).variant, GemvSpec::variant)
        << m << " x " << k;
  }
  Request norm = request(1, 1, 16000000, ScalarKind::float64);
  norm.one_input = true;
  EXPECT_EQ(make_plan(norm, h100)->variant, variants::inner_product);
}

TEST(Planner, AMatrixOfAFewThousandRowsFillsTheGpuInOneLaunch) {
  Request columns = request(4000, 1, 2000, ScalarKind::float64);
  columns.a_along_k = false;
  const Plan chosen = make_plan(columns, h100).value();
  EXPECT_EQ(chosen.slices, 1);
  EXPECT_GT(chosen.teams, h100.multiprocessors * 3 / 4);
}

TEST(Planner, AGramMatrixReadsOneInput) {
  Request gram = request(24, 24, 4000000, ScalarKind::float64);
  const int length = make_plan(gram, a100)->tile.k;
  gram.one_input = true;
  const Plan chosen = make_plan(gram, h100).value();
  ASSERT_EQ(chosen.kernel, DmmaInnerProductSpec::name);
  EXPECT_TRUE(params_of<DmmaInnerProductSpec>(chosen)->one_input);
  EXPECT_GE(chosen.tile.k, 2 * length);
}

TEST(Planner, AWideGramMatrixOfDoublesStaysInRegisters) {
  const auto stays = [](Index width, Index length, Index segments) {
    Request gram = request(width, width, length * segments, ScalarKind::float64);
    gram.segments = segments;
    gram.one_input = gram.upper_only = true;
    return make_plan(gram, h100).value().kernel == DmmaSyrkSpec::name;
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
      in_place.shape.n += 256;
      EXPECT_FALSE(make_plan(in_place, device));
    }
  }
}

void expect_panels_fit(const Plan& plan, Index m, Index n, ScalarKind scalar) {
  const PanelFormat& format = plan.needs.has(dmma_needs) ? dmma_panels : fma_panels;
  const auto [rows, cols, depth] = plan.tile;
  const int cells = plan.variant == variants::update
                        ? resident_cells(format, depth, cols) + panel_cells(format, depth, rows) +
                              panel_cells(format, cols, rows)
                        : panel_cells(format, rows, depth) + panel_cells(format, cols, depth);
  EXPECT_LE(cells * bytes_of(scalar), format.bytes);
  const UpdateParams* update = params_of<DmmaUpdateSpec>(plan);
  if (update == nullptr) update = params_of<FmaUpdateSpec>(plan);
  EXPECT_GE(plan.teams * (update == nullptr ? 1 : update->panels_per_team),
            ceil_div(m, rows) * ceil_div(n, cols) * plan.slices);
  EXPECT_GE(plan.workspace_bytes, plan.slices > 1 ? plan.slices * m * n * bytes_of(scalar) : 0);
}

void expect_within_limits(const Plan& plan, Index m, Index n, Index k, ScalarKind scalar) {
  if (plan.transposed) std::swap(m, n);
  const Index pass_k = Index{plan.slices} * plan.slice_k;
  EXPECT_GE(plan.passes * pass_k, k);
  EXPECT_LT((plan.passes - 1) * pass_k, k);
  EXPECT_LE(plan.workspace_bytes, most_workspace_bytes);
  if (plan.variant == variants::update || plan.variant == variants::inner_product) {
    return expect_panels_fit(plan, m, n, scalar);
  }
  if (const auto* gemv = params_of<GemvSpec>(plan)) {
    const GemvConfig config = gemv_config(gemv->config, scalar);
    EXPECT_LE(gemv->lanes * gemv->k_partitions, config.threads);
    EXPECT_LE(plan.tile.m, gemv->lanes * config.rows);
    EXPECT_EQ(plan.teams, ceil_div(m, plan.tile.m) * ceil_div(n, plan.tile.n) * plan.slices);
    return;
  }
  EXPECT_LE(plan.slice_k, longest_accumulation);
  EXPECT_EQ(plan.slices > 1, plan.variant == variants::large_k);
  if (plan.slices > 1) {
    EXPECT_GE(plan.workspace_bytes, plan.slices * m * n * bytes_of(scalar));
    EXPECT_EQ(plan.slice_k % plan.tile.k, 0) << "slices must keep the operands' alignment";
  }
  if (const auto* packed = params_of<PackedFp16Spec>(plan))
    n = std::min(n, Index{packed->panel.across} * plan.tile.n);
  const Index tiles =
      TileGrid({m, n, k, 1}, {plan.tile.m, plan.tile.n, 1, plan.block.halo, plan.block.row_classes})
          .count *
      plan.slices;
  if (const auto* deep = params_of<DeepDmmaSpec>(plan)) {
    const Tail& tail = deep->tail;
    const Index long_slices = Index{tail.tiles} * (tail.slices - 1);
    EXPECT_LE(plan.teams, tiles + long_slices);
    EXPECT_GT(plan.teams, long_slices) << "no team is left for the last slices";
    if (tail.tiles == 0) return;
    EXPECT_EQ(ceil_div(std::min<Index>(k, plan.slice_k), tail.slice_k), tail.slices);
    EXPECT_EQ((tiles - tail.tiles) % plan.teams, 0) << "the tail must start at the first team";
    return;
  }
  EXPECT_LE(plan.teams, tiles);
  EXPECT_LE(ceil_div(tiles, plan.teams), most_tiles_per_team);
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
      // Rules overrule the model: GEMV for one vector, with only as many as it is compiled for, and
      // no tile of twice C's width.
      const Index width = other.transposed ? any.shape.m : any.shape.n;
      if (other.variant == GemvSpec::variant ? width != other.tile.n : GemvSpec::preempts(any))
        continue;
      if (other.needs.has(dmma_needs) && other.tile.n > 32 && other.tile.n >= 2 * width) continue;
      // Nor is a slice of fewer than 128 terms summed in FP16.
      if (other.kernel_workspace_bytes > 0 && (any.shape.k < fp16_least_k * Index{other.slices}))
        continue;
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
