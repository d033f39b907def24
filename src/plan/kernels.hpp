// The table of compiled kernels, with what the planner needs to know of each.
#pragma once

#include <vector>

#include "plan/plan.hpp"

namespace oblong::detail {

/// Times are in nanoseconds.
struct Costs {
  /// The values of k in a step.
  int step_k = 1;
  /// Of a step's products, by whether A and whether B runs along k.
  double step[2][2] = {};
  /// The least that a team takes for a step.
  double latency = 0;
  /// Of each tile, and of each team, apart from its steps and its stores.
  double tile = 0, start = 0;
  /// Of launching the kernel that adds slices.
  double adding = 5950;
  /// Factors: for a team with a multiprocessor to itself; for a grid of more than one wave; and for
  /// stores to a C that is not aligned, by whether the plan is swapped.
  double alone = 1, later_waves = 1, unaligned[2] = {1, 1};
};

struct Kernel {
  /// A blocked kernel also serves the large-k variant.
  Variant variant;
  Engine engine;
  /// A small-k kernel takes no product deeper than its tile.
  Tile tile;
  int size;
  Needs needs;
  Costs costs;
};

/// Of the FP64 tensor cores, beside Hopper's. Ampere's instruction runs at half the rate on an
/// H100, and an A100 has half as much of it for each byte of bandwidth.
constexpr double dmma_speed(Hardware hardware) { return hardware == Hardware::hopper ? 1 : 0.5; }

const std::vector<Kernel>& kernels_for(Hardware hardware, ScalarKind scalar);

}  // namespace oblong::detail
