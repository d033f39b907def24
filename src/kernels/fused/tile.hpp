// A warp's tile of 16 x 16 sums, as the tensor cores lay it out.
#pragma once

#include "kernels/fused/panels.hpp"

namespace oblong::detail {

/// Lane 4g + t holds rows g and g + 8, at places 2t and 2t + 1 of each half of the columns.
template <class Sum>
struct WarpTile {
  Sum sums[2][4] = {};

  /// `use` takes a sum, its row and its place.
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(int lane, int halves, const Use& use) {
    OBLONG_UNROLL
    for (int half = 0; half < 2; ++half) {
      if (half >= halves) break;
      OBLONG_UNROLL
      for (int i = 0; i < 4; ++i)
        use(sums[half][i], lane / 4 + i / 2 * 8, half * 8 + lane % 4 * 2 + i % 2);
    }
  }
};

/// The coefficients' columns are shuffled so that a lane's new values are of columns t and t + 4.
/// They are then where the next product wants them, and their stores meet no bank conflict.
KOKKOS_FORCEINLINE_FUNCTION int column_at(int place) {
  return (place & ~7) + (place >> 1 & 3) + (place & 1) * 4;
}
KOKKOS_FORCEINLINE_FUNCTION int place_of(int column) {
  return (column & ~7) + (column & 3) * 2 + (column >> 2 & 1);
}

/// A panel's triangular solve, X = Y / R, which may be in place.
template <class Real, class Sum>
struct PanelSolve {
  SharedLines<Real> y, x;
  /// Of -R and of its inverse's diagonal blocks: places, along the rows. Both end in zeros.
  SharedLines<Sum> minus_r, inverse;
  int s;
};

}  // namespace oblong::detail
