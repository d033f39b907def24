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

  /// Leaves the tile to the exact kernel. The list's order changes no result.
  template <int Sides>
  OBLONG_DEVICE void refuse(const TileIndex& tile) const {
    const unsigned first = Sides * tile.col_block;
    const int sides = Index{first + 1} * fp16_block < scheduler.problem().shape.n ? Sides : 1;
    TileIndex* entries = refused.tiles + atomicAdd(refused.count, sides);
    for (int side = 0; side < sides; ++side) {
      entries[side] = refused_transposed ? TileIndex{tile.matrix, first + side, tile.row_block}
                                         : TileIndex{tile.matrix, tile.row_block, first + side};
    }
  }
};

}  // namespace oblong::detail
