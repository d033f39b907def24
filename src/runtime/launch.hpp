// Queues a plan's kernels.
#pragma once

#include "plan/plan.hpp"

namespace oblong::detail {

/// `workspace` holds the plan's workspace_bytes.
/// Compiled for every execution space that Kokkos enables, and every tuned scalar.
template <class Space, class Scalar>
void launch(const Space& space, const Problem<Scalar>& problem, const Plan& plan, void* workspace);

template <class Space, class Scalar>
void launch(const Space& space, const Handover& job, Scalar alpha, Scalar beta);

}  // namespace oblong::detail
