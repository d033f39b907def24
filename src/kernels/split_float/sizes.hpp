// The sizes that the BF16 kernels are compiled for, shared with their specs.
#pragma once

#include "plan/decomposition.hpp"

namespace oblong::detail {

// Two warpgroups of 64 rows each. Sums leave the tensor cores every 32 values of k.
inline constexpr Tile wgmma_tile{128, 128, 32};
// By rising k, each as wide as the registers and the 40 KiB of shared memory that Kokkos grants
// allow: the wider the panel, the fewer times A is loaded and split.
inline constexpr Tile bf16_panels[] = {{64, 128, 32}, {64, 128, 48}, {64, 96, 64}, {64, 64, 96}};

inline constexpr int wgmma_panel_teams = 3;  // on a multiprocessor
// Ampere's instruction needs B in registers too, which leaves them room for one warpgroup less.
inline constexpr int hmma_teams = 2;
inline constexpr Tile hmma_tile{64, 128, 32};

/// Of so many columns and values of k of B, as three BF16 components.
constexpr int bf16_bytes(int n, int k) { return 6 * n * k; }

/// A pipeline of three stages, with its barriers and the list of the team's tiles.
inline constexpr Resources wgmma_resources{384, bf16_bytes(wgmma_tile.n, 3 * 16) + 2048, 1};
inline constexpr Resources hmma_resources{128, bf16_bytes(hmma_tile.n, hmma_tile.k), hmma_teams};
constexpr Resources bf16_panel_resources(int n, int k, int teams) {
  return {128, bf16_bytes(n, k), teams};
}

// A wgmma team notes the tiles to recompute in the bits of one word.
inline constexpr int most_tiles_per_team = 32;

}  // namespace oblong::detail
