// Cuts a block of C into the tiles that a CPU's microkernels are compiled for.
#pragma once

#include "arch/simd.hpp"

namespace oblong::detail::OBLONG_SIMD {

/// A complex row has two rows of accumulators.
template <int Parts>
inline constexpr int tallest_tile = sizes.rows / Parts;

/// Of the next tile, with so many rows left: a power of two.
template <int Parts>
constexpr int tile_height(int left) {
  int height = tallest_tile<Parts>;
  while (height > left) height /= 2;
  return height;
}

/// Likewise across. A last tile of one would have too few accumulators to hide their latency.
constexpr int tile_width(int left) { return left == 4 ? 2 : at_most(left, simd_across); }

/// Tiles of one width, side by side from column `col` on. The first is so manyth in its row.
struct TileRun {
  int col, cols, count, number;
};

/// Calls `use` with the runs that cover so many columns, of which a vector holds `Side`.
template <int Side, class Use>
OBLONG_SIMD_INLINE void for_each_tile_run(int cols, const Use& use) {
  constexpr int widest = simd_across * Side;
  const int vectors = groups_of(Side, cols);
  // As tile_width has it.
  const int whole =
      vectors % simd_across == 1 ? cols / widest - (vectors > 1 ? 1 : 0) : cols / widest;
  for (TileRun run{0, widest, whole, 0};;) {
    if (run.count > 0) use(run);
    run.col += run.count * run.cols;
    const int left = cols - run.col;
    if (left == 0) return;
    run = {run.col, at_most(left, tile_width(groups_of(Side, left)) * Side), 1,
           run.number + run.count};
  }
}

/// Calls `Tile<Rows, Across>::run`.
template <template <int, int> class Tile, int Rows, class... Arguments>
OBLONG_SIMD_INLINE void run_tile(int rows, int across, Arguments&... arguments) {
  if constexpr (Rows > 1) {
    if (rows < Rows) return run_tile<Tile, Rows / 2>(rows, across, arguments...);
  }
  static_assert(simd_across == 3);
  if (across == 3) return Tile<Rows, 3>::run(arguments...);
  if (across == 2) return Tile<Rows, 2>::run(arguments...);
  Tile<Rows, 1>::run(arguments...);
}

}  // namespace oblong::detail::OBLONG_SIMD
