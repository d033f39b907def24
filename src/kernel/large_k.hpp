// The variant for few tiles and a long k: teams sum slices of k into workspace, and a second kernel
// adds the slices in a fixed order.
#pragma once

#include "kernel/blocked.hpp"

namespace oblong::detail {

template <class Scalar>
struct AddSlices {
  Problem<Scalar> problem;
  Output<Scalar> partial;
  int slices;

  KOKKOS_FUNCTION void operator()(Index element) const {
    const Element at = locate(problem.shape, element);
    const Scalar* first = &element_of(partial, {at.batch * slices, at.row, at.col});
    // Adding a hundred slices in float would double the product's error.
    double sum = 0;
    for (int slice = 0; slice < slices; ++slice) sum += first[slice * partial.batch_stride];
    finish_element(element_of(problem.c, at), problem.alpha, static_cast<Scalar>(sum),
                   problem.beta);
  }
};

/// `workspace` holds the plan's workspace_bytes.
template <class Space, class Scalar>
void launch_large_k(const Space& space, const Problem<Scalar>& problem, const Plan& plan,
                    Scalar* workspace) {
  const Shape& shape = problem.shape;
  const Index row_stride = workspace_row_stride(shape.n);
  const Output<Scalar> partial{workspace, row_stride, 1, shape.m * row_stride};
  launch_blocked("oblong::large_k", space,
                 Problem<Scalar>{shape, problem.a, problem.b, partial, Scalar{1}, Scalar{0}}, plan);
  const auto slices = static_cast<int>(ceil_div(shape.k, plan.slice_k));
  launch_range("oblong::large_k::add_slices", space, shape.batch * shape.m * shape.n,
               AddSlices<Scalar>{problem, partial, slices});
}

}  // namespace oblong::detail
