// How every fused kernel reads its coefficients and writes its share of G.
#pragma once

#include "arch/kokkos.hpp"
#include "kernels/fused/job.hpp"

namespace oblong::detail {

template <class Offset>
KOKKOS_FORCEINLINE_FUNCTION Offset offset_of(const Stride<Offset>& stride, int index) {
  return (index >> 1) * stride.pair + (index & 1) * stride.odd;
}

/// Of real columns, where whole scalars lie `stride` apart.
template <class Offset>
KOKKOS_FORCEINLINE_FUNCTION Stride<Offset> stride_of_parts(Offset stride, int parts) {
  return parts == 2 ? Stride<Offset>{stride, 1} : Stride<Offset>{2 * stride, stride};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real real_entry(const RealMatrix<Real>& x, int parts, int row,
                                            int col) {
  if (parts == 1) return x.data[row * x.row_stride + col * x.col_stride];
  const Real part =
      x.data[(row >> 1) * x.row_stride + (col >> 1) * x.col_stride + ((row ^ col) & 1)];
  return (row & 1) > (col & 1) ? -part : part;
}

/// Of [C; R], or for a solve of its negative.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real coefficient_of(const FusedJob<Real>& job, int row, int col) {
  const Real value = row < job.j ? real_entry(job.c, job.parts, row, col)
                                 : real_entry(job.r, job.parts, row - job.j, col);
  return job.update == BlockUpdate::solve ? -value : value;
}

/// The rows to take: none after a breakdown.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Index rows_of(const FusedJob<Real>& job) {
  return job.status != nullptr && *job.status != 0 ? 0 : job.m;
}

/// `upper(row, col)` gives the real columns' products, on and above the diagonal of W's block. Both
/// triangles come from those, so the sum over the teams mirrors too.
template <class Real, class Upper>
KOKKOS_FORCEINLINE_FUNCTION void write_partial(const FusedJob<Real>& job, int team, int rank,
                                               int threads, const Upper& upper) {
  const auto product = [&](int row, int col) {
    const bool mirrored = row - job.j > col;
    return upper(mirrored ? job.j + col : row, mirrored ? row - job.j : col);
  };
  const int count = (job.j + job.s) / job.parts * job.s;
  for (int i = rank; i < count; i += threads) {
    const int row = i / job.s * job.parts;
    const int col = i % job.s;
    double value = product(row, col);
    if (job.parts == 2) {
      const double other = product(row + 1, col ^ 1);
      value = col % 2 == 0 ? value + other : row + 1 - job.j == col ? 0 : value - other;
    }
    job.partials[Index{team} * count + i] = static_cast<Real>(value);
  }
}

}  // namespace oblong::detail
