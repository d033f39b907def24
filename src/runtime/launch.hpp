// Queues a plan's kernels.
#pragma once

#include <oblong/detail/block_jobs.hpp>

#include "plan/plan.hpp"

namespace oblong::detail {

struct LaunchMemory {
  /// Of the plan's workspace_bytes, and of its host_scratch_bytes.
  void *workspace = nullptr, *host_scratch = nullptr;
};

/// These are compiled for every execution space that Kokkos enables, and every tuned scalar.
template <class Space, class Scalar>
void launch(const Space& space, const Problem<Scalar>& problem, const Plan& plan,
            const LaunchMemory& memory);

template <class Space, class Scalar>
void launch(const Space& space, const Writeback& job, Scalar alpha, Scalar beta);

/// Writes the sum of `count` dense matrices, which lie by rows and follow one another, to `sum`.
template <class Space, class Scalar>
void launch_sum(const Space& space, Scalar* matrices, int count, const Submatrix& sum,
                Variant variant);

/// Launches each kernel of the split-K reduction once. It reads `zero[0]` and writes `zero[1]`.
template <class Space, class Scalar>
void launch_each_reduction(const Space& space, Scalar* zero);

}  // namespace oblong::detail
