// The tile sizes that kernels are compiled for, shared with the planner's table.
#pragma once

#include "problem/problem.hpp"

namespace oblong::detail {

struct Tile {
  int m, n, k;
};

// A host thread keeps 4 x 8 sums in its 16 vector registers. Serial has 32 KiB of scratch.
inline constexpr Tile host_tile{64, 64, 32};
// 128 threads with 8 x 8 sums each, so that two teams fit a multiprocessor's registers.
inline constexpr Tile gpu_tile{64, 128, 16};
// The deepest panel of B that the portable small-k kernel keeps in scratch.
inline constexpr int deepest_panel = 64;

// Two warpgroups of 64 rows each. Sums leave the tensor cores every 32 values of k.
inline constexpr Tile wgmma_tile{128, 128, 32};
// By rising k, each as wide as the registers and the 40 KiB of scratch that Kokkos grants allow:
// the wider the panel, the fewer times A is loaded and split.
inline constexpr Tile wgmma_panels[] = {{64, 128, 32}, {64, 128, 48}, {64, 96, 64}, {64, 64, 96}};

// A wgmma team notes the tiles to recompute in the bits of one word.
inline constexpr int most_tiles_per_team = 32;

constexpr Index ceil_div(Index x, Index y) { return (x + y - 1) / y; }
constexpr Index round_up(Index x, Index y) { return ceil_div(x, y) * y; }

/// The distance between rows of partial sums in the workspace, which keeps them aligned.
constexpr Index workspace_row_stride(Index n) { return round_up(n, 4); }

}  // namespace oblong::detail
