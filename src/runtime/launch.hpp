// Queues a plan's kernels.
#pragma once

#include "plan/plan.hpp"

namespace oblong::detail {

/// Returns false, with nothing queued, if there is no memory for the workspace.
/// Compiled for every execution space that Kokkos enables.
template <class Space, class Scalar>
[[nodiscard]] bool launch(const Space& space, const Problem<Scalar>& problem, const Plan& plan);

}  // namespace oblong::detail
