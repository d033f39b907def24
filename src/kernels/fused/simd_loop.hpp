// The way into the CPU's fused pass, which is compiled apart from Kokkos.
#pragma once

#include "kernels/fused/job.hpp"
#include "plan/simd.hpp"

namespace oblong::detail {

/// One team's rows, and its scratch.
template <class Real>
struct SimdShare {
  FusedJob<Real> job;
  Index first_row, end_row;
  int panel_rows;
  Real* panel;
  /// Both are (j + s) x s, by rows. For a solve, the inverse's diagonal replaces that of -R.
  const Real* coefficients;
  double* totals;
};

/// Adds to the totals on and above W's diagonal. The processor must have these vectors.
template <Simd Vectors, class Real>
void fuse_in_vectors(const SimdShare<Real>& share);

}  // namespace oblong::detail
