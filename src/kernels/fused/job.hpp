// A pass as the fused kernels take it. They are real: a complex column is two real ones, and each
// complex coefficient a block of 2 x 2. That takes no more products, and R stays triangular.
#pragma once

#include "kernels/fused/pass.hpp"
#include "problem/formats.hpp"

namespace oblong::detail {

/// Index x lies x / 2 pairs on, and `odd` further if it is odd. That describes the parts of complex
/// columns as well as any plain stride.
template <class Offset>
struct Stride {
  Offset pair, odd;
};

/// Whether the kernels for these sums are compiled for a basis of float too.
template <class Real>
inline constexpr bool takes_float_basis = compiles_narrow && sizeof(Real) > sizeof(float);

/// Strides count reals, and those of columns are between whole scalars.
template <class Real>
struct RealMatrix {
  Real* data;
  Index row_stride, col_stride;
};

template <class Real>
struct FusedJob {
  RealMatrix<Real> v, w, c, r, inverse;
  Index m;
  /// In real columns, of which a scalar has `parts`.
  int j, s, parts;
  BlockUpdate update;
  bool backwards;
  const int* status;
  /// Each team's G, of scalars and dense by rows. Null without a projection.
  Real* partials;
  /// Whether V holds floats beside sums of double. Its strides then count those.
  bool float_basis = false;

  /// Inlined, as a CPU's main loops need it to be.
  template <class Basis>
  [[nodiscard, gnu::always_inline]] RealMatrix<Basis> basis() const {
    return {reinterpret_cast<Basis*>(v.data), v.row_stride, v.col_stride};
  }
};

}  // namespace oblong::detail
