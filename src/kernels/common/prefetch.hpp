// Asks the cache for the old values of C while the products are still being summed.
#pragma once

#include "arch/warp.hpp"
#include "kernels/common/tile_scheduler.hpp"

namespace oblong::detail {

/// Of the tile's first `rows`, if they will be read. Called by a whole warp.
template <class Scalar>
OBLONG_DEVICE void prefetch_rows(const OutputTile<Scalar>& c, int rows, int lane) {
  if (!c.epilogue.reads_source()) return;
  constexpr int step = 64 / sizeof(Scalar);
  const bool across = c.col_stride == 1;
  if (!across && c.row_stride != 1) return;
  rows = lesser(rows, c.rows);
  const int segments = across ? rows : c.cols;
  const int length = across ? c.cols : rows;
  OBLONG_NO_UNROLL
  for (int segment = lane / 2; segment < segments; segment += warp_size / 2) {
    const Scalar* first = c.data + segment * (across ? c.row_stride : c.col_stride);
    OBLONG_NO_UNROLL
    for (int i = lane % 2 * step; i < length; i += 2 * step) prefetch(first + i);
  }
}

}  // namespace oblong::detail
