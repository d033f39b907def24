// Launches host teams of one thread, with more scratch than a stack should hold.
#pragma once

#include <cstddef>

#include "arch/kokkos.hpp"
#include "plan/plan.hpp"
#include "tile/simd_part.hpp"

namespace oblong::detail {

/// Numbers the threads of a host space.
template <class Space>
using ThreadNumbers =
    Kokkos::Experimental::UniqueToken<Space, Kokkos::Experimental::UniqueTokenScope::Global>;

/// Of the scratch that launching the plan needs beside its workspace.
template <class Space>
std::size_t host_scratch_bytes([[maybe_unused]] const Space& space,
                               [[maybe_unused]] const Plan& plan) {
  if constexpr (is_host<Space>) {
    if (plan.engine == Engine::simd) {
      const int threads =
          must_run_on_calling_thread(space) ? 1 : ThreadNumbers<Space>(space).size();
      return threads * sizeof(SimdScratch);
    }
  }
  return 0;
}

/// Runs `kernel(team, scratch)` for each of a kernel's `teams()`. `scratch` has one for each
/// thread.
template <class Space, class Kernel>
void launch_host_teams(const char* label, const Space& space, const Kernel& kernel,
                       SimdScratch* scratch) {
  if (must_run_on_calling_thread(space)) {
    for (int team = 0; team < kernel.teams(); ++team) kernel(team, *scratch);
    return;
  }
  // Cores differ in speed, and share their caches with other work.
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>>;
  Policy policy(space, kernel.teams(), 1);
  policy.set_chunk_size(1);
  const ThreadNumbers<Space> threads(space);
  launch_on_host(label, policy, [=](const typename Policy::member_type& team) {
    const int thread = threads.acquire();
    kernel(team.league_rank(), scratch[thread]);
    threads.release(thread);
  });
}

}  // namespace oblong::detail
