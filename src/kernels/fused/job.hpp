// A pass as the fused kernels take it. They are real: a complex column is two real ones, and each
// complex coefficient a block of 2 x 2. That takes no more products, and R stays triangular.
#pragma once

#include "kernels/fused/pass.hpp"

namespace oblong::detail {

/// Index x lies x / 2 pairs on, and `odd` further if it is odd. That describes the parts of complex
/// columns as well as any plain stride.
template <class Offset>
struct Stride {
  Offset pair, odd;
};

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
};

}  // namespace oblong::detail
