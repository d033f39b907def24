// Queues a fused pass, and the sum of its teams' shares of G.
#pragma once

#include "arch/kokkos.hpp"
#include "kernels/fused/plan.hpp"
#include "runtime/launch.hpp"

namespace oblong::detail {

/// Compiled for every execution space and tuned scalar. The workspace has the plan's partial_bytes,
/// and a host's scratch fused_thread_scratch_bytes for each thread.
template <class Space, class Scalar>
void launch_fused(const Space& space, const BlockPass& pass, const FusedPlan& plan,
                  const LaunchMemory& memory);

#ifdef KOKKOS_ENABLE_CUDA
/// Each is compiled with the instructions that it needs.
template <class Real>
void launch_fused_dmma(const Kokkos::Cuda& space, const FusedJob<Real>& job, const FusedPlan& plan);
template <class Real>
void launch_fused_deep_dmma(const Kokkos::Cuda& space, const FusedJob<Real>& job,
                            const FusedPlan& plan);
#endif

}  // namespace oblong::detail
