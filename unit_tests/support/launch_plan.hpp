// Runs one chosen plan, with the memory that it asks for.
#pragma once

#include "runtime/host_scratch.hpp"
#include "runtime/launch.hpp"
#include "runtime/pooled_buffer.hpp"

namespace oblong::test {

/// Fences. The workspace has the plan's size exactly, so that a memory checker sees any excess.
/// Returns the tiles that a guard refused in the last pass, or in the INT8 kernels' last panel.
template <class Space, class Scalar>
int launch_plan(const Space& space, const detail::Problem<Scalar>& problem,
                const detail::Plan& plan) {
  const Kokkos::View<char*, Space> workspace(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, "workspace"), plan.workspace_bytes);
  const detail::PooledBuffer scratch(Kokkos::DefaultHostExecutionSpace(), detail::Use::scratch,
                                     detail::host_scratch_bytes(space, plan.thread_scratch_bytes));
  detail::launch(space, problem, plan, {workspace.data(), scratch.data()});
  space.fence();
  int refused = 0;
  if (plan.kernel_workspace_bytes > 0)
    Kokkos::deep_copy(refused, Kokkos::View<int, Space>(reinterpret_cast<int*>(workspace.data())));
  return refused;
}

}  // namespace oblong::test
