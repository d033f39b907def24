// The fused panel kernel's arithmetic on the FP64 tensor cores. A float is widened as it is read.
#pragma once

#include "arch/dmma.hpp"
#include "kernels/fused/tile.hpp"

namespace oblong::detail {

template <class Element>
struct DmmaTiles {
  using Real = Element;
  using Sum = double;

  /// A lane reads its two coefficients at once. The columns are shuffled so that its new values of
  /// W are those that it holds as a factor too: rows g and g + 8, at columns t and t + 4.
  OBLONG_DEVICE static int place_in_block(int row, int col) {
    return ((col % 4 * 2 + col / 4) * 4 + row % 4) * 2 + row / 4;
  }

  /// A warp takes 16 rows at a time. Each element is only ever touched by one lane.
  OBLONG_DEVICE static void update(const PanelUpdate<Real, Sum>& job, const GroupPlace& place) {
    int first = 0;
    for (; job.w.cols - first > fused_block; first += fused_tile)
      update_columns<2>(job, place, first);
    if (first < job.w.cols) update_columns<1>(job, place, first);
  }

  template <int Halves>
  OBLONG_DEVICE static void project(WarpTile<Sum>& tile, const PanelProduct<Real>& job, int lane) {
    const int slot = lane % 4;
    const Real* a[2];
    const Real* b[Halves];
    OBLONG_UNROLL
    for (int i = 0; i < 2; ++i)
      a[i] =
          job.a.column(job.first_a + lane / 4 + 8 * i) + (job.first_row + slot) * job.a.row_stride;
    OBLONG_UNROLL
    for (int i = 0; i < Halves; ++i)
      b[i] =
          job.b.column(job.first_b + lane / 4 + 8 * i) + (job.first_row + slot) * job.b.row_stride;
    const int a_step = 4 * job.a.row_stride;
    const int b_step = 4 * job.b.row_stride;
    const auto add = [&](bool first, bool second) {
      const double values[4] = {read(first, a[0]), read(first, a[1]), read(second, a[0] + a_step),
                                read(second, a[1] + a_step)};
      OBLONG_UNROLL
      for (int i = 0; i < Halves; ++i) {
        dmma(tile[i], values, read(first, b[i]), read(second, b[i] + b_step));
        b[i] += 2 * b_step;
      }
      a[0] += 2 * a_step;
      a[1] += 2 * a_step;
    };
    int left = job.rows;
#pragma unroll 2
    for (; left >= 8; left -= 8) add(true, true);
    if (left > 0) add(slot < left, slot + 4 < left);
  }

 private:
  /// 16 x 8, in the order of a product's sums.
  using Block = double[4];

  OBLONG_DEVICE static double read(bool wanted, const Real* from) { return wanted ? *from : 0; }

  /// A lane's elements in the blocks of one panel.
  struct Reader {
    OBLONG_DEVICE Reader(const Panel<Real>& panel, int lane)
        : start(lane / 4 * panel.row_stride + offset_of(panel.col_stride, lane % 4)),
          down(8 * panel.row_stride),
          across(2 * panel.col_stride.pair),
          slot(lane % 4) {}

    /// Zeros beyond so many columns.
    OBLONG_DEVICE void load(Block& block, const Real* at, int cols) const {
      OBLONG_UNROLL
      for (int i = 0; i < 4; ++i)
        block[i] = read(slot + i % 2 * 4 < cols, at + i / 2 * down + i % 2 * across);
    }
    OBLONG_DEVICE void store(const Block& block, Real* at, int cols) const {
      OBLONG_UNROLL
      for (int i = 0; i < 4; ++i) {
        if (slot + i % 2 * 4 < cols)
          at[i / 2 * down + i % 2 * across] = static_cast<Real>(block[i]);
      }
    }

    int start, down, across, slot;
  };

  OBLONG_DEVICE static void add_product(Block& sums, const Block& x, const Sum* factors) {
    const double2 pair = *reinterpret_cast<const double2*>(factors);
    dmma(sums, {x[0], x[2], x[1], x[3]}, pair.x, pair.y);
  }

  template <int Halves>
  OBLONG_DEVICE static void add_columns(Block (&sums)[Halves], const Reader& reader, const Real* at,
                                        int cols, const Sum* factors, int pitch) {
    const auto add = [&](const Block& x) {
      OBLONG_UNROLL
      for (int i = 0; i < Halves; ++i) add_product(sums[i], x, factors + i * pitch);
    };
    Block x;
#pragma unroll 2
    for (; cols >= fused_block; cols -= fused_block) {
      OBLONG_UNROLL
      for (int i = 0; i < 4; ++i) x[i] = at[i / 2 * reader.down + i % 2 * reader.across];
      add(x);
      at += 2 * reader.across;
      factors += Coefficients<Sum>::block_size;
    }
    if (cols == 0) return;
    reader.load(x, at, cols);
    add(x);
  }

  /// Multiplying by the inverse leaves a residual of u times the block's condition number. One step
  /// of refinement squares that, which for any factor that was accepted is below u.
  OBLONG_DEVICE static void solve_block(Block& y, const Sum* minus_r, const Sum* inverse) {
    Block x = {};
    add_product(x, y, inverse);
    add_product(y, x, minus_r);
    add_product(x, y, inverse);
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) y[i] = x[i];
  }

  template <int Halves>
  OBLONG_DEVICE static void update_columns(const PanelUpdate<Real, Sum>& job,
                                           const GroupPlace& place, int first) {
    const Coefficients<Sum>& all = job.coefficients;
    const Reader v(job.v, place.lane());
    const Reader w(job.w, place.lane());
    const int pitch = all.pitch();
    const Sum* factors = all.data + first / fused_block * pitch + 2 * place.lane();
    const int own = first / 4 * w.across;
    const int cols = job.w.cols - first;
    OBLONG_NO_UNROLL
    for (int row = place.warp() * fused_tile; row < job.rows; row += place.warps() * fused_tile) {
      const int in_w = w.start + row * job.w.row_stride;
      Block sums[Halves];
      OBLONG_UNROLL
      for (int i = 0; i < Halves; ++i)
        w.load(sums[i], job.w.data + in_w + own + 2 * i * w.across,
               job.solves ? cols - i * fused_block : 0);
      add_columns(sums, v, job.v.data + v.start + row * job.v.row_stride, job.v.cols, factors,
                  pitch);
      add_columns(sums, w, job.w.data + in_w, job.solves ? first : job.w.cols, factors + all.r_at(),
                  pitch);
      if (job.solves) {
        const Sum* diagonal = factors + all.r_at() + first * fused_block;
        solve_block(sums[0], diagonal, factors + all.inverse_at());
        if constexpr (Halves == 2) {
          add_product(sums[1], sums[0], diagonal + pitch);
          solve_block(sums[1], diagonal + pitch + Coefficients<Sum>::block_size,
                      factors + pitch + all.inverse_at());
        }
      }
      OBLONG_UNROLL
      for (int i = 0; i < Halves; ++i)
        w.store(sums[i], job.updated + in_w + own + 2 * i * w.across, cols - i * fused_block);
    }
  }
};

}  // namespace oblong::detail
