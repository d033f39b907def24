// What the panel kernel hands to its arithmetic.
#pragma once

#include "kernels/fused/panels.hpp"

namespace oblong::detail {

/// [C; R] in blocks of 8 x 8 that are padded with zeros. Each column of blocks has C's, R's, and
/// then the diagonal block of R's inverse. The order within a block is up to the arithmetic.
template <class Sum>
struct Coefficients {
  static constexpr int block_size = fused_block * fused_block;
  Sum* data;
  int of_c, of_r;

  /// Between columns of blocks.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int pitch() const {
    return (of_c + of_r + 1) * block_size;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int r_at() const { return of_c * block_size; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int inverse_at() const {
    return (of_c + of_r) * block_size;
  }
};

/// The new W = V C + W R, or (W - V C) / R, whose coefficients are negated and which is in place.
template <class Real, class Sum, class Basis = Real>
struct PanelUpdate {
  Panel<Basis> v;
  Panel<Real> w;
  Real* updated;
  Coefficients<Sum> coefficients;
  int rows;
  bool solves;
};

/// The products of 16 columns from `first_a` on with up to 16 from `first_b` on, over some rows.
template <class Real, class A = Real>
struct PanelProduct {
  Panel<A> a;
  Panel<Real> b;
  int first_a, first_b, first_row, rows;
};

/// Lane 4g + t holds rows g and g + 8 of the tile, at columns 2t and 2t + 1 of each half.
template <class Sum>
using WarpTile = Sum[2][4];

}  // namespace oblong::detail
