// The fused panel kernel's arithmetic on the FP64 tensor cores. A float is widened as it is read.
#pragma once

#include "arch/dmma.hpp"
#include "kernels/fused/tile.hpp"

namespace oblong::detail {

template <class Element>
struct DmmaTiles {
  using Real = Element;
  using Sum = double;

  template <class B>
  OBLONG_DEVICE static void multiply(WarpTile<Sum>& tile, const SharedLines<Real>& a,
                                     const SharedLines<B>& b, int depth, int lane) {
    b.count > 8 ? multiply<2>(tile, a, b, depth, lane) : multiply<1>(tile, a, b, depth, lane);
  }

  /// A warp takes 16 rows, eight columns at a time. Multiplying by a diagonal block's inverse
  /// leaves a residual of u times its condition number. One step of refinement squares that, which
  /// for any factor that was accepted is below u, as after a substitution.
  template <int Threads>
  OBLONG_DEVICE static void solve(const PanelSolve<Real, Sum>& job, int rank) {
    const int lane = lane_of(rank);
    for (int first_row = warp_of(rank) * fused_tile; first_row < job.x.count;
         first_row += Threads / warp_size * fused_tile) {
      for (int first = 0; first < job.s; first += 8) {
        const SharedLines<Real> y = job.y.from(first_row, first);
        const SharedLines<Real> x = job.x.from(first_row, first);
        WarpTile<Sum> residual, solution;
        residual.for_each(lane, 1, [&](Sum& sum, int row, int place) {
          if (first + column_at(place) < job.s) sum = y(row, column_at(place));
        });
        multiply<1>(residual, job.x.from(first_row, 0), job.minus_r.from(first, 0), first, lane);
        add_product(solution, residual, job.inverse.from(0, first), lane);
        add_product(residual, solution, job.minus_r.from(first, first), lane);
        add_product(solution, residual, job.inverse.from(0, first), lane);
        solution.for_each(lane, 1, [&](Sum& sum, int row, int place) {
          if (first + column_at(place) < job.s) x(row, column_at(place)) = static_cast<Real>(sum);
        });
        sync_warp();
      }
    }
  }

 private:
  /// Of the first halves, and an 8 x 8 block.
  OBLONG_DEVICE static void add_product(WarpTile<Sum>& tile, const WarpTile<Sum>& a,
                                        const SharedLines<Sum>& b, int lane) {
    const Sum(&held)[4] = a.sums[0];
    dmma(tile.sums[0], {held[0], held[2], held[1], held[3]}, b(lane / 4, lane % 4),
         b(lane / 4, lane % 4 + 4));
  }

  template <int Halves, class B>
  OBLONG_DEVICE static void multiply(WarpTile<Sum>& tile, const SharedLines<Real>& a,
                                     const SharedLines<B>& b, int depth, int lane) {
    const int slot = lane % 4;
    const Real* rows[2];
    const B* cols[Halves];
    OBLONG_UNROLL
    for (int i = 0; i < 2; ++i) rows[i] = a.start(lane / 4 + 8 * i) + offset_of(a.k, slot);
    OBLONG_UNROLL
    for (int i = 0; i < Halves; ++i) cols[i] = b.start(lane / 4 + 8 * i) + offset_of(b.k, slot);
    // In groups of four values of k.
    const int a_step = 2 * a.k.pair;
    const int b_step = 2 * b.k.pair;
    int group = 0;
#pragma unroll 2
    for (; group + 2 <= depth / 4; group += 2) {
      const double values[4] = {rows[0][group * a_step], rows[1][group * a_step],
                                rows[0][(group + 1) * a_step], rows[1][(group + 1) * a_step]};
      OBLONG_UNROLL
      for (int i = 0; i < Halves; ++i)
        dmma(tile.sums[i], values, cols[i][group * b_step], cols[i][(group + 1) * b_step]);
    }
    OBLONG_NO_UNROLL
    for (; 4 * group < depth; ++group) {
      const auto read = [&](const auto* line, int step) -> double {
        return 4 * group + slot < depth ? line[group * step] : 0;
      };
      OBLONG_UNROLL
      for (int i = 0; i < Halves; ++i)
        half_dmma(tile.sums[i], read(rows[0], a_step), read(rows[1], a_step),
                  read(cols[i], b_step));
    }
  }
};

}  // namespace oblong::detail
