// The tile sizes that kernels are compiled for, shared with the planner's table.
#pragma once

#include <oblong/detail/problem.hpp>
#include <oblong/detail/scalar_kind.hpp>

#include "plan/limits.hpp"

namespace oblong::detail {

struct Tile {
  int m, n, k;
};

/// A team of the portable blocked kernel, whose 128 lanes each sum 8 columns of 4 or 8 rows.
struct FmaTeam {
  Tile tile;
  /// Where fewer lanes cover the tile, so many take turns along k.
  int turns;
  int per_multiprocessor;
  /// The k of the small-k kernel's panel, or 0 if there is none of this size.
  int panel_k;
};

inline constexpr int fma_sizes = 4, fma_lanes = 128;

/// For a large C, a narrow one, and two small ones. The last three have some 16 KiB under way at a
/// time. A host has less scratch than a GPU.
constexpr FmaTeam fma_team(bool host, ScalarKind scalar, int size) {
  const int line = 128 / bytes_of(scalar);
  // A third team leaves too few registers for the others.
  const int teams = host ? 1 : is_complex_kind(scalar) || size < 2 ? 2 : 3;
  if (size == 1) return {{128, 32, line}, 1, teams, (host ? 2 : 4) * line};
  if (size == 2) return {{32, 32, 2 * line}, 4, teams, 0};
  if (size == 3) return {{16, 16, 4 * line}, 16, teams, 0};
  if (!host && scalar == ScalarKind::float32) return {{64, 128, 16}, 1, teams, 2 * line};
  return {{64, 64, line}, 1, teams, 2 * line};
}

/// `streamed` is for the small-k kernel. Each value of k of an operand has 16 bytes of padding.
constexpr Needs fma_needs(const FmaTeam& team, ScalarKind scalar, bool streamed) {
  const int a = team.tile.k * (team.tile.m * bytes_of(scalar) + 16);
  const int b = (streamed ? team.panel_k : team.tile.k) * (team.tile.n * bytes_of(scalar) + 16);
  return {fma_lanes, a + b, team.per_multiprocessor};
}

/// Whether a portable kernel stores as well down C's memory as across it.
constexpr bool stores_both_ways(const Tile& tile) { return tile.m > 2 * tile.n; }

/// The tensor cores take a complex product as a real one with twice the rows and twice the k.
constexpr Tile tile_for(ScalarKind scalar, const Tile& real) {
  return is_complex_kind(scalar) ? Tile{real.m / 2, real.n, real.k / 2} : real;
}

// Two warpgroups of 64 rows each. Sums leave the tensor cores every 32 values of k.
inline constexpr Tile wgmma_tile{128, 128, 32};
// By rising k, each as wide as the registers and the 40 KiB of scratch that Kokkos grants allow:
// the wider the panel, the fewer times A is loaded and split.
inline constexpr Tile bf16_panels[] = {{64, 128, 32}, {64, 128, 48}, {64, 96, 64}, {64, 64, 96}};

inline constexpr int wgmma_panel_teams = 3;  // on a multiprocessor
// Ampere's instruction needs B in registers too, which leaves them room for one warpgroup less.
inline constexpr int hmma_teams = 2;
inline constexpr Tile hmma_tile{64, 128, 32};

/// Of so many columns and values of k of B, as three BF16 pieces.
constexpr int bf16_bytes(int n, int k) { return 6 * n * k; }

/// A ring of three stages, with its barriers and the list of the team's tiles.
inline constexpr Needs wgmma_needs{384, bf16_bytes(wgmma_tile.n, 3 * 16) + 2048, 1};
inline constexpr Needs hmma_needs{128, bf16_bytes(hmma_tile.n, hmma_tile.k), hmma_teams};
constexpr Needs bf16_panel_needs(int n, int k, int teams) { return {128, bf16_bytes(n, k), teams}; }

// A wgmma team notes the tiles to recompute in the bits of one word.
inline constexpr int most_tiles_per_team = 32;

/// A team on the FP64 tensor cores. Each warp sums 16 real or 8 complex rows of `n` columns.
struct DmmaTeam {
  int warps, n;
  /// Of k: in a stage of the blocked kernel, or in a panel.
  int chunks;
  int per_multiprocessor;
  bool single_only = false;
};

inline constexpr DmmaTeam dmma_teams[] = {
    {4, 8, 2, 4},  {4, 16, 1, 5}, {4, 32, 1, 4},  {4, 48, 1, 4},  {4, 64, 1, 2},
    {4, 64, 2, 2}, {4, 96, 1, 2}, {4, 128, 1, 2}, {8, 128, 1, 1}, {4, 32, 2, 3, true}};
inline constexpr DmmaTeam dmma_panel_teams[] = {
    {4, 8, 4, 5}, {4, 16, 4, 5}, {4, 32, 8, 4}, {4, 64, 4, 3}};

/// The bytes of each line that the FP64 kernels take at a time: one cache line.
inline constexpr int dmma_chunk_bytes = 128;

/// Single precision is widened to double only where a narrow or small C would waste most of a wgmma
/// tile.
constexpr bool dmma_takes(ScalarKind scalar, const DmmaTeam& team) {
  return is_single_kind(scalar) ? team.n <= 64 : !team.single_only;
}

constexpr Tile dmma_tile(ScalarKind scalar, const DmmaTeam& team) {
  return {team.warps * (is_complex_kind(scalar) ? 8 : 16), team.n,
          team.chunks * dmma_chunk_bytes / bytes_of(scalar)};
}

/// The blocked kernel has two stages, whose rows are padded to whole cache lines.
constexpr Needs dmma_needs(const DmmaTeam& team, ScalarKind scalar, bool streamed) {
  const int bytes = bytes_of(scalar);
  const int stages = 2 * static_cast<int>(round_up(Index{team.n} * bytes, 128)) / bytes;
  return {32 * team.warps, team.chunks * dmma_chunk_bytes * (streamed ? team.n : stages),
          team.per_multiprocessor};
}

/// Of the kernel in which teams add many slices: a complex double for each thread at most.
inline constexpr Needs add_slices_needs{256, 256 * 16, 4};

/// Memory takes a sector that two teams write at different times at about half its rate.
inline constexpr int sector_bytes = 32;
inline constexpr int seam_columns = sector_bytes / sizeof(float);

/// Of `width` columns each, of which neighbours have `seam` in common.
constexpr Index blocks_across(Index n, int width, int seam) {
  return n <= width ? 1 : ceil_div(n - seam, width - seam);
}

/// The distance between rows of partial sums in the workspace, which keeps them aligned.
constexpr Index workspace_row_stride(Index n) { return n < 4 ? n : round_up(n, 4); }

}  // namespace oblong::detail
