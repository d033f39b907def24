// A small or complex product: a warp sums a tile straight from global memory, and the first-level
// cache serves the warps that share its lines.
#pragma once

#include "kernels/common/prefetch.hpp"
#include "kernels/variable/fragments.hpp"
#include "problem/variable_tiles.hpp"

namespace oblong::detail {

template <class Scalar>
OBLONG_DEVICE void multiply_as_warp(const WorkTile<Scalar>& work, int lane) {
  using Sums = Fragments<Scalar, warp_tile_side, warp_tile_side>;
  constexpr int lines = Sums::lines_down;
  // Each round waits for memory once.
  constexpr int steps = 16 / sizeof(RealOf<Scalar>);
  prefetch_rows(work.c, warp_tile_side, lane);
  Sums sums(work, work.c.rows, work.c.cols);
  // Lines beyond the edge repeat the last; their sums are never stored.
  const auto line_of = [lane](const InputTile<Scalar>& x, int line) {
    return x.data + lesser(line, x.lines - 1) * x.line_stride + lane % 4 * x.k_stride;
  };
  const Scalar* rows[lines];
  const Scalar* cols[lines];
  OBLONG_UNROLL
  for (int i = 0; i < lines; ++i) {
    rows[i] = line_of(work.a, lane / 4 + 8 * i);
    cols[i] = line_of(work.b, column_in_slot(lane / 4) + 8 * i);
  }
  OBLONG_NO_UNROLL
  for (int left = work.a.k; left > 0; left -= steps * Sums::step_k) {
    typename Sums::Elements a[steps][lines];
    typename Sums::Elements b[steps][lines];
    OBLONG_UNROLL
    for (int e = 0; e < steps * Sums::per_step; ++e) {
      const bool inside = 4 * e + lane % 4 < left;
      OBLONG_UNROLL
      for (int i = 0; i < lines; ++i) {
        const int step = e / Sums::per_step;
        a[step][i][e % Sums::per_step] = inside && sums.has_rows(i) ? *rows[i] : Scalar{};
        b[step][i][e % Sums::per_step] = inside && sums.has_cols(i) ? *cols[i] : Scalar{};
        rows[i] += 4 * work.a.k_stride;
        cols[i] += 4 * work.b.k_stride;
      }
    }
    OBLONG_UNROLL
    for (int step = 0; step < steps; ++step) {
      if (step * Sums::step_k < left) sums.add(a[step], b[step]);
    }
  }
  sums.finish(work.c, work.c.data, lane);
}

}  // namespace oblong::detail
