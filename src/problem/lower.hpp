// Checks a call once and lowers it to a Problem.
#pragma once

#include <oblong/detail/call.hpp>

#include "problem/problem.hpp"

namespace oblong::detail {

/// A checked call, before its scalar type is put back.
struct Lowered {
  Shape shape;
  Input<void> a, b;
  Output<void> c;
  /// Kernels store along rows, so a C that runs along columns is computed as C' = B' A'.
  bool transposed;
};

/// Throws oblong::Error if the call is not a valid product. Without `reads_inputs`, as when alpha
/// is zero, k becomes 0.
Lowered lower(const Call& call, bool reads_inputs);

template <class Scalar>
Problem<Scalar> make_problem(const Lowered& lowered, Scalar alpha, Scalar beta) {
  const auto typed = [](const Input<void>& input) {
    return Input<Scalar>{static_cast<const Scalar*>(input.data), input.line_stride, input.k_stride,
                         input.batch_stride};
  };
  const Output<void>& c = lowered.c;
  return {lowered.shape,
          typed(lowered.a),
          typed(lowered.b),
          {static_cast<Scalar*>(c.data), c.row_stride, c.col_stride, c.batch_stride},
          alpha,
          beta};
}

}  // namespace oblong::detail
