// What differs between Kokkos's versions and back ends, and the one way that teams are launched.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <functional>
#include <mutex>
#include <oblong/detail/launch.hpp>
#include <oblong/detail/scalars.hpp>
#include <type_traits>

namespace oblong::detail {

/// Whether a launch can return before its work is done.
template <class Space>
inline constexpr bool launches_return_early = !is_host<Space>;
#ifdef KOKKOS_ENABLE_HPX
template <>
inline constexpr bool launches_return_early<Kokkos::Experimental::HPX> = true;
#endif

/// Whether launches are being recorded into a graph instead of run.
template <class Space>
bool is_captured(const Space& /*space*/) {
  return false;
}
#ifdef KOKKOS_ENABLE_CUDA
inline bool is_captured(const Kokkos::Cuda& space) {
  auto capture = cudaStreamCaptureStatusNone;
  cudaStreamIsCapturing(space.cuda_stream(), &capture);
  return capture != cudaStreamCaptureStatusNone;
}
#endif

/// Kokkos keeps its hooks without a lock.
inline void at_finalize(const std::function<void()>& hook) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  Kokkos::push_finalize_hook(hook);
}

/// The threads that share a main loop's scratch; here, a whole team.
template <class Member>
struct WholeTeam {
  const Member& member;
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int rank() const { return member.team_rank(); }
  KOKKOS_FORCEINLINE_FUNCTION void barrier() const { member.team_barrier(); }
};

/// Kokkos aligns scratch to 8 bytes only, so a team asks for room to align it.
template <class Scratch>
inline constexpr int scratch_bytes = sizeof(Scratch) + alignof(Scratch);

template <class Scratch, class Member>
KOKKOS_FORCEINLINE_FUNCTION Scratch& team_scratch(const Member& member) {
  constexpr int bytes = scratch_bytes<Scratch>;
  char* raw = static_cast<char*>(member.team_shmem().get_shmem(bytes));
  const auto gap = (0 - reinterpret_cast<std::uintptr_t>(raw)) % alignof(Scratch);
#ifdef __CUDA_ARCH__
  // Kokkos hides the address space, and generic loads and stores are slower.
  return *static_cast<Scratch*>(__cvta_shared_to_generic(__cvta_generic_to_shared(raw) + gap));
#else
  return *reinterpret_cast<Scratch*>(raw + gap);
#endif
}

/// A team of one, for the calls that cannot launch: see must_run_on_calling_thread.
struct CallingThread {
  int team;
  void* scratch;

  [[nodiscard]] KOKKOS_FUNCTION int league_rank() const { return team; }
  [[nodiscard]] KOKKOS_FUNCTION static int team_rank() { return 0; }
  KOKKOS_FUNCTION static void team_barrier() {}
  [[nodiscard]] KOKKOS_FUNCTION const CallingThread& team_shmem() const { return *this; }
  [[nodiscard]] KOKKOS_FUNCTION void* get_shmem(int /*bytes*/) const { return scratch; }
};

#if KOKKOS_VERSION < 40000
// Before Kokkos 4, all threads that launch on Serial share one team scratch.
inline std::mutex shared_scratch_mutex;
#endif

/// Queues `teams` teams of a kernel that names its `threads`, `teams_per_multiprocessor` and
/// `Scratch`.
template <class Space, class Kernel>
void launch_teams(const char* label, const Space& space, int teams, const Kernel& kernel) {
  constexpr int bytes = scratch_bytes<typename Kernel::Scratch>;
  static_assert(bytes <= (is_host<Space> ? 32768 : 40900), "more scratch than Kokkos grants");
  if constexpr (is_host<Space>) {
    if (must_run_on_calling_thread<Space>()) {
      char scratch[bytes];
      for (int team = 0; team < teams; ++team) kernel(CallingThread{team, scratch});
      return;
    }
  }
#if KOKKOS_VERSION < 40000
  const std::lock_guard lock(shared_scratch_mutex);
#endif
  using Bounds = Kokkos::LaunchBounds<Kernel::threads, Kernel::teams_per_multiprocessor>;
  Kokkos::TeamPolicy<Space, Bounds> policy(space, teams, Kernel::threads);
  policy.set_scratch_size(0, Kokkos::PerTeam(bytes));
  // Without the hint, a kernel of 512 bytes with its policy launches through constant memory, which
  // makes streams wait for each other.
  if constexpr (is_host<Space> || sizeof(Kernel) <= 256) {
    Kokkos::parallel_for(label, policy, kernel);
  } else {
    namespace Hints = Kokkos::Experimental;
    Kokkos::parallel_for(label, Hints::require(policy, Hints::WorkItemProperty::HintLightWeight),
                         kernel);
  }
}

}  // namespace oblong::detail
