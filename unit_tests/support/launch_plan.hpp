// Runs one chosen plan, with the memory that it asks for.
#pragma once

#include "runtime/host_scratch.hpp"
#include "runtime/launch.hpp"
#include "runtime/pooled_buffer.hpp"

namespace oblong::test {

/// Fences. The workspace has the plan's size exactly, so that a memory checker sees any excess.
template <class Space, class Scalar>
void launch_plan(const Space& space, const detail::Problem<Scalar>& problem,
                 const detail::Plan& plan) {
  const Kokkos::View<char*, Space> workspace(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, "workspace"), plan.workspace_bytes);
  const detail::PooledBuffer scratch(Kokkos::DefaultHostExecutionSpace(), detail::Use::scratch,
                                     detail::host_scratch_bytes(space, plan));
  detail::launch(space, problem, plan, {workspace.data(), scratch.data()});
  space.fence();
}

}  // namespace oblong::test
