// Checks a call once and lowers it to a Problem.
#pragma once

#include <oblong/detail/call.hpp>
#include <oblong/detail/problem.hpp>
#include <utility>

#include "problem/axes.hpp"

namespace oblong::detail {

/// A product, repeated at each value of the indices that it has no room for. They move A and C. In
/// a Gram matrix they move A and B, and the products add up.
struct Nest {
  Lowered product;
  PerIndex<Pair> loops;
};

/// Throws oblong::Error if the call is not a valid product. Without `reads_inputs`, as when alpha
/// is zero, k becomes 0.
Nest lower(const Call& call, bool reads_inputs);

/// The shape and strides that a gemm or gemv with valid modes asks for, whatever else is wrong.
Lowered lower_unchecked(const Call& call, bool reads_inputs);

/// The same product as C' = B' A'.
template <class Product>
Product transposed(Product product) {
  std::swap(product.shape.m, product.shape.n);
  std::swap(product.a, product.b);
  std::swap(product.c.row_stride, product.c.col_stride);
  return product;
}

inline bool runs_down(const Output<void>& c) {
  return c.row_stride != 0 && c.row_stride < c.col_stride;
}

template <class Scalar>
Problem<Scalar> make_problem(const Lowered& lowered, Scalar alpha, Scalar beta) {
  const auto typed = [](const Input<void>& input) {
    return Input<Scalar>{static_cast<const Scalar*>(input.data), input.line_stride, input.k_stride,
                         input.batch_stride, input.conjugate};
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
