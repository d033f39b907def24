// C = beta C, for a product that has no terms.
#pragma once

#include "tile/epilogue.hpp"

namespace oblong::detail {

template <class Scalar>
struct Scale {
  Problem<Scalar> problem;

  KOKKOS_FUNCTION void operator()(Index element) const {
    Scalar& c = element_of(problem.c, locate(problem.shape, element));
    c = problem.beta == Scalar{} ? Scalar{} : times(problem.beta, c);
  }
};

template <class Space, class Scalar>
void launch_scale(const Space& space, const Problem<Scalar>& problem) {
  if (problem.beta == Scalar{1}) return;
  const Shape& shape = problem.shape;
  launch_range("oblong::scale", space, shape.batch * shape.m * shape.n, Scale<Scalar>{problem});
}

}  // namespace oblong::detail
