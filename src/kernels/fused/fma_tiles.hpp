// The fused panel kernel's arithmetic in plain multiply-adds, for any GPU.
#pragma once

#include "kernels/fused/tile.hpp"

namespace oblong::detail {

template <class Element>
struct FmaTiles {
  using Real = Element;
  using Sum = Real;
  using Basis = Real;

  KOKKOS_FORCEINLINE_FUNCTION static int place_in_block(int row, int col) {
    return row * fused_block + col;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void update(const PanelUpdate<Real, Sum>& job,
                                                 const GroupPlace& place) {
    job.w.cols <= 4 ? update_rows<4>(job, place) : update_rows<fused_block>(job, place);
  }

  template <int Halves>
  KOKKOS_FORCEINLINE_FUNCTION static void project(WarpTile<Sum>& tile,
                                                  const PanelProduct<Real>& job, int lane) {
    const Real* a[2];
    const Real* b[2 * Halves];
    OBLONG_UNROLL
    for (int i = 0; i < 2; ++i) a[i] = job.a.column(job.first_a + lane / 4 + 8 * i);
    OBLONG_UNROLL
    for (int i = 0; i < 2 * Halves; ++i)
      b[i] = job.b.column(job.first_b + i / 2 * 8 + lane % 4 * 2 + i % 2);
    for (int row = job.first_row; row < job.first_row + job.rows; ++row) {
      OBLONG_UNROLL
      for (int i = 0; i < 4 * Halves; ++i) {
        tile[i / 4][i % 4] +=
            a[i / 2 % 2][row * job.a.row_stride] * b[i / 4 * 2 + i % 2][row * job.b.row_stride];
      }
    }
  }

 private:
  template <int Width>
  KOKKOS_FORCEINLINE_FUNCTION static void add_row(Sum (&sums)[Width], const Real* row,
                                                  const Stride<int>& stride, int count,
                                                  const Sum* factors) {
    using Vector = CopyVector<Sum, 16 / sizeof(Sum)>;
    constexpr int lanes = 16 / sizeof(Sum);
    const auto add = [&](Real value, const Sum* from) {
      OBLONG_UNROLL
      for (int i = 0; i < Width; i += lanes) {
        const Vector vector = *reinterpret_cast<const Vector*>(from + i);
        OBLONG_UNROLL
        for (int l = 0; l < lanes; ++l) sums[i + l] += value * vector.at[l];
      }
    };
    for (; count >= 2; count -= 2, row += stride.pair, factors += 2 * fused_block) {
      add(row[0], factors);
      add(row[stride.odd], factors + fused_block);
    }
    if (count == 1) add(row[0], factors);
  }

  /// A row for each thread, and a solve by substitution.
  template <int Width>
  KOKKOS_FORCEINLINE_FUNCTION static void update_rows(const PanelUpdate<Real, Sum>& job,
                                                      const GroupPlace& place) {
    const Coefficients<Sum>& all = job.coefficients;
    const int s = job.w.cols;
    for (int row = place.rank; row < job.rows; row += place.threads) {
      const Real* old = job.w.data + row * job.w.row_stride;
      for (int first = 0; first < s; first += fused_block) {
        const Sum* factors = all.data + first / fused_block * all.pitch();
        Real* to = job.updated + row * job.w.row_stride + first / 2 * job.w.col_stride.pair;
        Sum sums[Width] = {};
        add_row(sums, job.v.data + row * job.v.row_stride, job.v.col_stride, job.v.cols, factors);
        add_row(sums, old, job.w.col_stride, job.solves ? first : s, factors + all.r_at());
        OBLONG_UNROLL
        for (int i = 0; i < Width; ++i) {
          if (first + i >= s) break;
          Real& element = to[offset_of(job.w.col_stride, i)];
          if (job.solves) {
            OBLONG_UNROLL
            for (int k = 0; k < i; ++k)
              sums[i] += sums[k] * factors[all.r_at() + place_in_block(first + k, i)];
            sums[i] = (sums[i] + element) * factors[all.inverse_at() + place_in_block(i, i)];
          }
          element = sums[i];
        }
      }
    }
  }
};

}  // namespace oblong::detail
