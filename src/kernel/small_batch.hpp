// The variant for many small matrices, and for a batch whose index is the fastest in memory.
#pragma once

#include "plan/plan.hpp"

namespace oblong::detail {

/// Compiled for every execution space that Kokkos enables, and every tuned scalar.
template <class Space, class Scalar>
void launch_small_batch(const Space& space, const Problem<Scalar>& problem, const Plan& plan);

}  // namespace oblong::detail
