// Launches host teams of one thread, with more scratch than a stack should hold.
#pragma once

#include <memory>
#include <oblong/error.hpp>

#include "arch/kokkos.hpp"
#include "runtime/workspace.hpp"

namespace oblong::detail {

/// Runs `kernel(team, scratch)` for each of a kernel's `teams()`.
template <class Space, class Kernel>
void launch_host_teams(const char* label, const Space& space, const Kernel& kernel) {
  using Scratch = typename Kernel::Scratch;
  constexpr int bytes = scratch_bytes<Scratch>;
  const auto aligned = [](void* raw) -> Scratch& {
    std::size_t room = bytes;
    return *static_cast<Scratch*>(std::align(alignof(Scratch), sizeof(Scratch), raw, room));
  };
  if (must_run_on_calling_thread<Space>()) {
    const Workspace<Space> memory(space, bytes);
    if (memory.data() == nullptr) throw Error(std::string(label) + ": no memory for scratch");
    for (int team = 0; team < kernel.teams(); ++team) kernel(team, aligned(memory.data()));
    return;
  }
#if KOKKOS_VERSION < 40000
  const std::lock_guard lock(shared_scratch_mutex);
#endif
  // Cores differ in speed, and share their caches with other work.
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>>;
  Policy policy(space, kernel.teams(), 1);
  policy.set_chunk_size(1);
  policy.set_scratch_size(1, Kokkos::PerTeam(bytes));
  Kokkos::parallel_for(label, policy, [=](const typename Policy::member_type& team) {
    kernel(team.league_rank(), aligned(team.team_scratch(1).get_shmem(bytes)));
  });
}

}  // namespace oblong::detail
