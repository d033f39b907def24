// What the kernels of one launch's panel share.
#pragma once

#include "kernels/scaled_fp16/guard.hpp"

namespace oblong::detail {

template <class Scalar>
struct Fp16Job {
  /// Of the whole pass.
  TileScheduler<Scalar> scheduler;
  Findings a, b;
  CopyWay a_way, b_way;
  /// Pairs of blocks, numbered as the exact kernel takes the product: transposed, or not.
  TileList refused;
  bool refused_transposed;

  /// The panel's tiles, and the matrix and the column of tiles that it starts with.
  TileOrder order;
  int tiles;
  unsigned first_matrix, first_col;
  /// By matrix, column of tiles, chunk and side. A shared B has one matrix.
  PiecesB* packed;
  unsigned packed_matrices;
  int chunks;

  [[nodiscard]] OBLONG_DEVICE TileIndex tile(int number) const {
    const TileIndex within = order.index_of(number);
    return {first_matrix + within.matrix, within.row_block, first_col + within.col_block};
  }

  /// The two sides of a tile's first chunk.
  [[nodiscard]] OBLONG_DEVICE PiecesB* packed_for(const TileIndex& tile) const {
    const unsigned matrix = (tile.matrix - first_matrix) % packed_matrices;
    return packed + (matrix * order.col_blocks() + tile.col_block - first_col) * chunks * 2;
  }

  template <int Sides>
  [[nodiscard]] OBLONG_DEVICE bool is_refused(const TileIndex& tile) const {
    const int* of_b = b.verdicts + b.block(tile.matrix, Sides * tile.col_block);
    return (a.verdicts[a.block(tile.matrix, tile.row_block)] | of_b[0] | of_b[Sides - 1]) != 0;
  }

  /// Whether about half of the tiles are refused, or more. The others would then run in waves that
  /// are mostly empty, so the exact kernel takes them too. Verdicts only ever turn to refusals, so
  /// what packing skips for this reason is not multiplied. Called by a whole warp.
  [[nodiscard]] OBLONG_DEVICE bool is_mostly_refused(int lane) const {
    const auto verdict = [lane](const Findings& of) {
      return of.verdicts[Index{of.matrices} * of.blocks_per_matrix * lane / warp_size];
    };
    const int of_a = verdict(a);
    const int of_b = verdict(b);
    return count_in_warp(of_a == 0) * count_in_warp(of_b == 0) < warp_size * warp_size * 9 / 16;
  }

  /// Leaves each lane's tile to the exact kernel, if `wanted`. The list's order changes no result.
  /// Called by a whole warp.
  template <int Sides>
  OBLONG_DEVICE void refuse(const TileIndex& tile, bool wanted, int lane) const {
    OBLONG_UNROLL
    for (int side = 0; side < Sides; ++side) {
      const unsigned col = Sides * tile.col_block + side;
      const bool listed = wanted && Index{col} * fp16_block < scheduler.problem().shape.n;
      const int count = count_in_warp(listed);
      const int first = uniform(lane == 0 && count > 0 ? atomicAdd(refused.count, count) : 0);
      const int at = first + count_before(listed, lane);
      if (!listed) continue;
      refused.tiles[at] = refused_transposed ? TileIndex{tile.matrix, col, tile.row_block}
                                             : TileIndex{tile.matrix, tile.row_block, col};
    }
  }
};

}  // namespace oblong::detail
