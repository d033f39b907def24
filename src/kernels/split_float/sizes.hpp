// The sizes that the BF16 kernels are compiled for, shared with their specs.
#pragma once

#include <array>

#include "plan/decomposition.hpp"

namespace oblong::detail {

// Two warpgroups of 64 rows each. Sums leave the tensor cores every 32 values of k.
inline constexpr Tile wgmma_tile{128, 128, 32};
// Ampere's instruction needs B in registers too, which leaves them room for one warpgroup less.
inline constexpr int hmma_teams = 2;
inline constexpr Tile hmma_tile{64, 128, 32};

/// Of so many columns and values of k of B, as three BF16 components.
constexpr int bf16_bytes(int n, int k) { return 6 * n * k; }

/// A pipeline of three stages, with its barriers and the list of the team's tiles.
inline constexpr Resources wgmma_resources{384, bf16_bytes(wgmma_tile.n, 3 * 16) + 2048, 1};
inline constexpr Resources hmma_resources{128, bf16_bytes(hmma_tile.n, hmma_tile.k), hmma_teams};

/// The columns of B that a small-k team keeps: `parts` times the `n` that it multiplies at once.
struct Bf16Panel {
  int n, k, parts, warpgroups;
  /// On a multiprocessor.
  int teams;
  /// Staging a panel costs about one tile, so it is shared by many. Where memory is the limit
  /// anyway, fewer keep the teams' stores closer together. Times the parts, it is at most 32.
  int tiles_per_team = 1;

  [[nodiscard]] constexpr Tile tile() const { return {64 * warpgroups, parts * n, k}; }
  [[nodiscard]] constexpr Resources resources() const {
    return {128 * warpgroups, parts * bf16_bytes(n, k), teams, parts > 1};
  }
};

/// By rising k, each as wide as the registers and the 40 KiB of shared memory that Kokkos grants
/// allow: the wider the panel, the fewer times A is loaded and split.
constexpr std::array<Bf16Panel, 4> bf16_panels(int teams) {
  return {{{128, 32, 1, 1, teams, 6},
           {128, 48, 1, 1, teams, 12},
           {96, 64, 1, 1, teams, 16},
           {64, 96, 1, 1, teams, 16}}};
}

/// With deep scratch, a row of A is split once for several times as many columns.
inline constexpr std::array deep_bf16_panels{Bf16Panel{64, 64, 4, 2, 2, 8},
                                             Bf16Panel{64, 96, 6, 3, 1, 5}};

// A wgmma team notes the tiles to recompute in the bits of one word, as a small-k one does their
// parts.
inline constexpr int most_tiles_per_team = 32;

}  // namespace oblong::detail
