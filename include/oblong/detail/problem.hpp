// The one form that every call is lowered to. Plain data, so kernels take it by value.
#pragma once

#include <cstdint>

namespace oblong::detail {

using Index = std::int64_t;

struct Shape {
  Index m, n, k, batch;
};

/// op(A) or op(B), as lines that run along k: the rows of op(A), the columns of op(B).
/// Seen so, the two are alike, and transposing the product swaps them.
template <class Scalar>
struct Input {
  const Scalar* data;
  Index line_stride, k_stride, batch_stride;
  bool conjugate = false;
};

template <class Scalar>
struct Output {
  Scalar* data;
  Index row_stride, col_stride, batch_stride;
};

/// C = alpha A B + beta C for each of a batch. A stride along an extent of 1 is 1 in the direction
/// that kernels prefer to be contiguous, and 0 otherwise.
template <class Scalar>
struct Problem {
  Shape shape;
  Input<Scalar> a, b;
  Output<Scalar> c;
  Scalar alpha, beta;
};

/// A checked call, before its scalar types are put back.
struct Lowered {
  Shape shape;
  Input<void> a, b;
  Output<void> c;
  /// Whether this is C' = B' A' of the caller's product.
  bool transposed;
};

/// A work item of the generic kernel sums a square of C with this side.
inline constexpr int generic_side = 4;

}  // namespace oblong::detail
