// The fused panel kernel's arithmetic on the FP64 tensor cores. A float is widened as it is read.
#pragma once

#include "arch/dmma.hpp"
#include "kernels/fused/tile.hpp"

namespace oblong::detail {

/// Where the lines of a panel are an odd number of reals apart, lanes take other rows of a tile,
/// which spreads them over the banks again.
template <class Element, bool OddPitch, class OfBasis>
struct DmmaTiles {
  using Real = Element;
  using Sum = double;
  using Basis = OfBasis;

  /// A lane reads its two coefficients at once. The columns are shuffled so that its new values of
  /// W are those that it holds as a factor too: rows g and g + 8, at columns t and t + 4.
  OBLONG_DEVICE static int place_in_block(int row, int col) {
    return ((col % 4 * 2 + col / 4) * 4 + row % 4) * 2 + row / 4;
  }

  /// A warp takes 16 rows at a time. Each element is only ever touched by one lane.
  OBLONG_DEVICE static void update(const PanelUpdate<Real, Sum, Basis>& job,
                                   const GroupPlace& place) {
    const int first_row = place.warp() * fused_tile;
    int first = 0;
    for (; job.w.cols - first > fused_block; first += fused_tile)
      update_columns<2, 1>(job, place, first, first_row);
    // With few columns a tile is mostly latency, which several hide from each other.
    if (first < job.w.cols)
      update_columns<1, 1>(job, place, first,
                           update_columns<1, tiles_at_once>(job, place, first, first_row));
  }

  template <int Halves, class A>
  OBLONG_DEVICE static void project(WarpTile<Sum>& tile, const PanelProduct<Real, A>& job,
                                    int lane) {
    // A lane takes four of every 16 rows, `gap` apart.
    const int own = OddPitch ? lane % 4 * 4 : lane % 4;
    constexpr int gap = OddPitch ? 1 : 4;
    const A* a[2];
    const Real* b[Halves];
    OBLONG_UNROLL
    for (int i = 0; i < 2; ++i)
      a[i] =
          job.a.column(job.first_a + lane / 4 + 8 * i) + (job.first_row + own) * job.a.row_stride;
    OBLONG_UNROLL
    for (int i = 0; i < Halves; ++i)
      b[i] =
          job.b.column(job.first_b + lane / 4 + 8 * i) + (job.first_row + own) * job.b.row_stride;
    const int a_step = gap * job.a.row_stride;
    const int b_step = gap * job.b.row_stride;
    // A product of one half takes turns with the other's sums, so as not to wait for its own.
    const auto add = [&](bool first, bool second, int turn) {
      const double values[4] = {read(first, a[0]), read(first, a[1]), read(second, a[0] + a_step),
                                read(second, a[1] + a_step)};
      const int onward = turn == 0 ? 2 * gap : fused_tile - 2 * gap;
      OBLONG_UNROLL
      for (int i = 0; i < Halves; ++i) {
        dmma(tile[Halves == 1 ? turn : i], values, read(first, b[i]), read(second, b[i] + b_step));
        b[i] += onward * job.b.row_stride;
      }
      a[0] += onward * job.a.row_stride;
      a[1] += onward * job.a.row_stride;
    };
    constexpr int steps = 4 / Halves;
    int left = job.rows;
    OBLONG_NO_UNROLL
    for (; left >= 8 * steps; left -= 8 * steps) {
      OBLONG_UNROLL
      for (int i = 0; i < steps; ++i) add(true, true, i % 2);
    }
    OBLONG_NO_UNROLL
    for (; left > 0; left -= fused_tile) {
      OBLONG_UNROLL
      for (int i = 0; i < 2; ++i) add(own + 2 * i * gap < left, own + (2 * i + 1) * gap < left, i);
    }
    OBLONG_UNROLL
    for (int i = 0; i < 4 && Halves == 1; ++i) tile[0][i] += tile[1][i];
  }

 private:
  static constexpr int tiles_at_once = 2;
  /// 16 x 8, in the order of a product's sums.
  using Block = double[4];

  template <class Stored>
  OBLONG_DEVICE static double read(bool wanted, const Stored* from) {
    return wanted ? *from : 0;
  }

  /// A lane's elements in the blocks of one panel, for tiles that lie `step` rows apart.
  struct Reader {
    template <class Stored>
    OBLONG_DEVICE Reader(const Panel<Stored>& panel, int lane, int step)
        : start((OddPitch ? (lane & 12) + lane / 16 : lane / 4) * panel.row_stride +
                offset_of(panel.col_stride, lane % 4)),
          down((OddPitch ? 2 : 8) * panel.row_stride),
          across(2 * panel.col_stride.pair),
          next(step * panel.row_stride),
          slot(lane & 3) {}

    [[nodiscard]] OBLONG_DEVICE int offset(int i) const {
      return i / 4 * next + i / 2 % 2 * down + i % 2 * across;
    }

    /// Zeros beyond so many columns.
    template <int Count, class Stored>
    OBLONG_DEVICE void load(Block (&blocks)[Count], const Stored* at, int cols) const {
      OBLONG_UNROLL
      for (int i = 0; i < 4 * Count; ++i)
        blocks[i / 4][i % 4] = read(slot + i % 2 * 4 < cols, at + offset(i));
    }
    template <int Count>
    OBLONG_DEVICE void store(const Block (&blocks)[Count], Real* at, int cols) const {
      OBLONG_UNROLL
      for (int i = 0; i < 4 * Count; ++i) {
        if (slot + i % 2 * 4 < cols) at[offset(i)] = static_cast<Real>(blocks[i / 4][i % 4]);
      }
    }

    int start, down, across, next, slot;
  };

  /// Of several tiles, which share the coefficients.
  template <int Count>
  OBLONG_DEVICE static void add_product(Block (&sums)[Count], const Block (&x)[Count],
                                        const Sum* factors) {
    const double2 pair = *reinterpret_cast<const double2*>(factors);
    OBLONG_UNROLL
    for (int i = 0; i < Count; ++i)
      dmma(sums[i], {x[i][0], x[i][2], x[i][1], x[i][3]}, pair.x, pair.y);
  }

  template <int Halves, int Count, class Stored>
  OBLONG_DEVICE static void add_columns(Block (&sums)[Halves][Count], const Reader& reader,
                                        const Stored* at, int cols, const Sum* factors, int pitch) {
    const auto add = [&](int inside) {
      Block x[Count];
      reader.load(x, at, inside);
      OBLONG_UNROLL
      for (int i = 0; i < Halves; ++i) add_product(sums[i], x, factors + i * pitch);
    };
    constexpr int unrolled = Count == 1 ? 2 : 1;
#pragma unroll unrolled
    for (; cols >= fused_block; cols -= fused_block) {
      add(fused_block);
      at += 2 * reader.across;
      factors += Coefficients<Sum>::block_size;
    }
    if (cols > 0) add(cols);
  }

  /// Multiplying by the inverse leaves a residual of u times the block's condition number. One step
  /// of refinement squares that, which for any factor that was accepted is below u.
  template <int Count>
  OBLONG_DEVICE static void solve_block(Block (&y)[Count], const Sum* minus_r, const Sum* inverse) {
    Block x[Count] = {};
    add_product(x, y, inverse);
    add_product(y, x, minus_r);
    add_product(x, y, inverse);
    OBLONG_UNROLL
    for (int i = 0; i < 4 * Count; ++i) y[i / 4][i % 4] = x[i / 4][i % 4];
  }

  /// Of the warp's tiles from `row` on, while there are `Count` of them. Returns the next one's
  /// row.
  template <int Halves, int Count>
  OBLONG_DEVICE static int update_columns(const PanelUpdate<Real, Sum, Basis>& job,
                                          const GroupPlace& place, int first, int row) {
    const int step = place.warps() * fused_tile;
    const Coefficients<Sum>& all = job.coefficients;
    const Reader v(job.v, place.lane(), step);
    const Reader w(job.w, place.lane(), step);
    const int pitch = all.pitch();
    const Sum* factors = all.data + first / fused_block * pitch + 2 * place.lane();
    const int own = first / 4 * w.across;
    const int cols = job.w.cols - first;
    OBLONG_NO_UNROLL
    for (; row + (Count - 1) * step < job.rows; row += Count * step) {
      const int in_w = w.start + row * job.w.row_stride;
      Block sums[Halves][Count] = {};
      OBLONG_UNROLL
      for (int i = 0; i < Halves && job.solves; ++i)
        w.load(sums[i], job.w.data + in_w + own + 2 * i * w.across, cols - i * fused_block);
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
    return row;
  }
};

/// Calls `use` with the tiles that suit the job and its layout.
template <class Real, class Use>
void with_dmma_tiles(const FusedJob<Real>& job, const FusedLayout& layout, const Use& use) {
  const auto for_basis = [&](auto zero) {
    using Basis = decltype(zero);
    layout.odd_pitch ? use(DmmaTiles<Real, true, Basis>()) : use(DmmaTiles<Real, false, Basis>());
  };
  if constexpr (takes_float_basis<Real>) {
    if (job.float_basis) return for_basis(float{});
  }
  for_basis(Real{});
}

}  // namespace oblong::detail
