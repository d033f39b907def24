// Queues a plan's kernels.
#pragma once

#include "plan/plan.hpp"

namespace oblong::detail {

struct LaunchMemory {
  /// Of the plan's workspace_bytes, and of its host_scratch_bytes.
  void *workspace = nullptr, *host_scratch = nullptr;
};

/// Compiled for every execution space that Kokkos enables, and every tuned scalar.
template <class Space, class Scalar>
void launch(const Space& space, const Problem<Scalar>& problem, const Plan& plan,
            const LaunchMemory& memory);

template <class Space, class Scalar>
void launch(const Space& space, const Handover& job, Scalar alpha, Scalar beta);

}  // namespace oblong::detail
