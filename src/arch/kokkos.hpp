// What differs between Kokkos's versions and back ends, and the one way that teams are launched.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <mutex>
#include <oblong/detail/launch.hpp>
#include <oblong/detail/scalars.hpp>
#include <type_traits>

namespace oblong::detail {

/// In one process, for state that is kept by device.
inline constexpr int most_gpus = 256;

/// The threads that use one main loop's shared memory; here, a whole team.
template <class Member>
struct WholeTeam {
  const Member& member;
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int rank() const { return member.team_rank(); }
  KOKKOS_FORCEINLINE_FUNCTION void barrier() const { member.team_barrier(); }
};

/// Kokkos aligns level-0 scratch, which is a GPU's shared memory, to 8 bytes only, so a team asks
/// for room to align it.
template <class SharedStorage>
inline constexpr int scratch_bytes = sizeof(SharedStorage) + alignof(SharedStorage);

template <class SharedStorage, class Member>
KOKKOS_FORCEINLINE_FUNCTION SharedStorage& shared_storage(const Member& member) {
  constexpr int bytes = scratch_bytes<SharedStorage>;
  char* raw = static_cast<char*>(member.team_shmem().get_shmem(bytes));
  const auto gap = (0 - reinterpret_cast<std::uintptr_t>(raw)) % alignof(SharedStorage);
#ifdef __CUDA_ARCH__
  // Kokkos hides the address space, and generic loads and stores are slower.
  return *static_cast<SharedStorage*>(
      __cvta_shared_to_generic(__cvta_generic_to_shared(raw) + gap));
#else
  return *reinterpret_cast<SharedStorage*>(raw + gap);
#endif
}

/// A host's team: one thread, with scratch of the library's own. Kokkos's would be the very memory
/// that a kernel of the user's has, if the call comes from inside it.
struct HostTeam {
  int team;
  void* scratch;

  [[nodiscard]] KOKKOS_FUNCTION int league_rank() const { return team; }
  [[nodiscard]] KOKKOS_FUNCTION static int team_rank() { return 0; }
  KOKKOS_FUNCTION static void team_barrier() {}
  [[nodiscard]] KOKKOS_FUNCTION const HostTeam& team_shmem() const { return *this; }
  [[nodiscard]] KOKKOS_FUNCTION void* get_shmem(int /*bytes*/) const { return scratch; }
};

/// Numbers the threads of a host space.
template <class Space>
using ThreadNumbers =
    Kokkos::Experimental::UniqueToken<Space, Kokkos::Experimental::UniqueTokenScope::Global>;

#if KOKKOS_VERSION < 40000
// Before Kokkos 4, all threads that launch on Serial share its record of the team.
inline std::mutex shared_team_mutex;
#endif

template <class Policy, class Kernel>
void launch_on_host(const char* label, const Policy& policy, const Kernel& kernel) {
#if KOKKOS_VERSION < 40000
  const std::lock_guard lock(shared_team_mutex);
#endif
  Kokkos::parallel_for(label, policy, kernel);
}

/// `functor` is the kernel, or wraps it.
template <class Kernel, class Space, class Functor>
void launch_gpu_teams(const char* label, const Space& space, int teams, const Functor& functor) {
  static_assert(sizeof(typename Kernel::SharedStorage) <= Kernel::resources.scratch_bytes &&
                Kernel::threads == Kernel::resources.threads);
  using Bounds = BoundsFor<Space, Kernel::threads, Kernel::resources.teams>;
  Kokkos::TeamPolicy<Space, Bounds> policy(space, teams, Kernel::threads);
  policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes<typename Kernel::SharedStorage>));
  // Without the hint, a kernel of 512 bytes with its policy launches through constant memory,
  // which makes streams wait for each other.
  if constexpr (sizeof(Kernel) <= 256) {
    Kokkos::parallel_for(label, policy, functor);
  } else {
    namespace Hints = Kokkos::Experimental;
    Kokkos::parallel_for(label, Hints::require(policy, Hints::WorkItemProperty::HintLightWeight),
                         functor);
  }
}

/// Queues `teams` teams of a kernel that names its `threads`, its `SharedStorage` and its
/// `resources`. The planner goes by the same resources, so they must cover the other two.
template <class Space, class Kernel>
void launch_teams(const char* label, const Space& space, int teams, const Kernel& kernel) {
  constexpr int bytes = scratch_bytes<typename Kernel::SharedStorage>;
  static_assert(bytes <= (is_host<Space> ? 32768 : 40900), "too much for a stack, or for Kokkos");
  if constexpr (is_host<Space>) {
    static_assert(sizeof(typename Kernel::SharedStorage) <= Kernel::resources.scratch_bytes &&
                  Kernel::threads == 1);
    const auto run_team = [kernel](int team) {
      char scratch[bytes];
      kernel(HostTeam{team, scratch});
    };
    if (must_run_on_calling_thread(space)) {
      for (int team = 0; team < teams; ++team) run_team(team);
      return;
    }
    using Policy = Kokkos::TeamPolicy<Space>;
    launch_on_host(
        label, Policy(space, teams, 1),
        [run_team](const typename Policy::member_type& team) { run_team(team.league_rank()); });
  } else {
    launch_gpu_teams<Kernel>(label, space, teams, kernel);
  }
}

}  // namespace oblong::detail
