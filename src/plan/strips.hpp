// The sizes of strips, shared by the planner and the kernels. A strip is a piece of a tall matrix
// in scratch: a few lines, as long as fit. So a team has as many bytes under way at every width.
#pragma once

#include <algorithm>
#include <iterator>

#include "plan/tiles.hpp"

namespace oblong::detail {

struct StripTeam {
  int threads, per_multiprocessor;
  /// Of an update: the deepest k. Of an inner product: the side of the square of C that a thread
  /// sums, or on the tensor cores a warp.
  int size;
};

inline constexpr StripTeam fma_update_teams[] = {{128, 5, 64}};
inline constexpr StripTeam fma_inner_teams[] = {{256, 4, 2}, {256, 3, 4}};
inline constexpr StripTeam dmma_update_teams[] = {
    {256, 4, 8}, {128, 4, 16}, {128, 4, 32}, {128, 4, 64}, {128, 5, 32}};
inline constexpr StripTeam dmma_inner_teams[] = {{256, 4, 16}, {128, 4, 32}};

/// The larger squares of complex sums need the registers of one team more.
constexpr int fma_inner_occupancy(const StripTeam& team, ScalarKind scalar) {
  return team.per_multiprocessor - (is_complex_kind(scalar) && team.size > 2 ? 1 : 0);
}

/// The inner product that keeps a Gram matrix's whole triangle in each warp. The size is the widest
/// side, and plans number these teams after the others.
inline constexpr StripTeam triangle_teams[] = {{256, 1, 48}, {256, 1, 64}};
inline constexpr int first_triangle = std::size(dmma_inner_teams);
/// The values of k that such a warp takes at a time.
inline constexpr int triangle_step = 8;
/// Each warp hands each warp two sums of each lane.
constexpr Needs triangle_needs(const StripTeam& team) {
  return {team.threads, team.threads * (team.threads / 32) * 16, team.per_multiprocessor};
}

/// The variant for one or two vectors has no strips, but is split as an inner product is.
/// The size is the columns of C that a team takes, and a thread sums `vector_rows` of each.
inline constexpr StripTeam vector_teams[] = {{256, 4, 1}, {256, 4, 2}};
inline constexpr int vector_rows = 4;
/// The values of k that a thread loads at once.
constexpr int vector_depth(int scalar_bytes) { return 16 / scalar_bytes; }
/// Scratch holds the threads' totals in double precision, with a quarter more as padding.
constexpr Needs vector_needs(const StripTeam& team, ScalarKind scalar) {
  const bool complex = is_complex_kind(scalar);
  return {team.threads, vector_rows * team.threads / 4 * 5 * (complex ? 16 : 8),
          team.per_multiprocessor - (complex && team.size > 1 ? 1 : 0)};
}

/// The portable kernels also run on a host, whose teams have less scratch.
constexpr int strip_bytes(bool dmma) { return dmma ? 38400 : 32000; }

constexpr Needs strip_needs(bool dmma, int threads, int teams) {
  return {threads, strip_bytes(dmma), teams};
}

/// The most columns that a team updates.
constexpr int widest_update(bool dmma, ScalarKind scalar) {
  return !dmma ? 16 : is_complex_kind(scalar) ? 32 : 64;
}

/// The most of C that a team sums.
constexpr Tile largest_inner_tile(bool dmma, ScalarKind scalar, const StripTeam& team) {
  const int side = team.size * (dmma ? 2 : 8);
  return dmma ? tile_for(scalar, {side, side, 0}) : Tile{side, side, 0};
}

/// The distance between runs of neighbours, chosen against bank conflicts. The tensor cores read
/// four neighbours from each of several runs; short runs do without, since they are read less.
constexpr int strip_pitch(bool dmma, int run) {
  if (!dmma) return run | 1;
  return run < 16 ? run : static_cast<int>(round_up(run + 4, 8)) - 4;
}

/// Whichever way the matrix lies. The next strip starts aligned.
constexpr int strip_cells(bool dmma, int lines, int length) {
  const int across = lines > 1 ? length * strip_pitch(dmma, lines) : 0;
  return static_cast<int>(round_up(std::max(lines * strip_pitch(dmma, length), across), 4));
}

/// The portable update keeps the small matrix in scratch, ahead of its strips.
constexpr int resident_cells(bool dmma, int k, int n) {
  return dmma ? 0 : k * static_cast<int>(round_up(n, 4));
}

/// The greatest length at which two strips fit `cells`. It is a multiple of 16 if that fits, as it
/// does for the tensor cores' widths.
constexpr int strip_length(bool dmma, int cells, int lines, int other_lines) {
  int length = cells / (lines + other_lines) / 16 * 16;
  while (length >= 16 &&
         strip_cells(dmma, lines, length) + strip_cells(dmma, other_lines, length) > cells) {
    length -= length > 256 ? length / 256 * 16 : 16;
  }
  return std::max(length, 8);
}

}  // namespace oblong::detail
