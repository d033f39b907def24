// Launches a CPU's teams where each thread needs more scratch than a stack should hold.
#pragma once

#include "arch/kokkos.hpp"

namespace oblong::detail {

/// Calls `kernel(team, thread)` for each team. No two that run together have the same thread, which
/// is a number of ThreadNumbers.
template <class Space, class Kernel>
void launch_host_teams(const char* label, const Space& space, int teams, const Kernel& kernel) {
  if (must_run_on_calling_thread(space)) {
    for (int team = 0; team < teams; ++team) kernel(team, 0);
    return;
  }
  // Cores differ in speed, and share their caches with other work.
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>>;
  Policy policy(space, teams, 1);
  policy.set_chunk_size(1);
  const ThreadNumbers<Space> threads(space);
  launch_on_host(label, policy, [=](const typename Policy::member_type& team) {
    const int thread = threads.acquire();
    kernel(team.league_rank(), thread);
    threads.release(thread);
  });
}

}  // namespace oblong::detail
