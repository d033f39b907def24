// What differs between Kokkos's versions and back ends, and the one way that teams are launched.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <mutex>
#include <type_traits>

// Register arrays stay in registers only if every index is a constant. Host compilers unroll such
// short loops unasked.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define OBLONG_UNROLL _Pragma("unroll")
#define OBLONG_NO_UNROLL _Pragma("unroll 1")
#else
#define OBLONG_UNROLL
#define OBLONG_NO_UNROLL
#endif

namespace oblong::detail {

template <class Space>
inline constexpr bool is_host = std::is_same_v<typename Space::memory_space, Kokkos::HostSpace>;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T lesser(T x, T y) {
  return y < x ? y : x;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T greater(T x, T y) {
  return x < y ? y : x;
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

#if KOKKOS_VERSION < 40000
// Before Kokkos 4, all threads that launch on Serial share one team scratch.
inline std::mutex shared_scratch_mutex;
#endif

/// Queues `teams` teams of a kernel that names its `threads`, `teams_per_multiprocessor` and
/// `Scratch`.
template <class Space, class Kernel>
void launch_teams(const char* label, const Space& space, int teams, const Kernel& kernel) {
  static_assert(sizeof(Kernel) <= 256,
                "With its policy, a kernel of 512 bytes launches through constant memory, which "
                "makes streams wait for each other");
  constexpr int bytes = scratch_bytes<typename Kernel::Scratch>;
  static_assert(bytes <= (is_host<Space> ? 32768 : 40900), "more scratch than Kokkos grants");
#if KOKKOS_VERSION < 40000
  const std::lock_guard lock(shared_scratch_mutex);
#endif
  using Bounds = Kokkos::LaunchBounds<Kernel::threads, Kernel::teams_per_multiprocessor>;
  Kokkos::TeamPolicy<Space, Bounds> policy(space, teams, Kernel::threads);
  Kokkos::parallel_for(label, policy.set_scratch_size(0, Kokkos::PerTeam(bytes)), kernel);
}

/// Queues `kernel(i)` for each i below `count`.
template <class Space, class Kernel>
void launch_range(const char* label, const Space& space, std::int64_t count, const Kernel& kernel) {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;
  Kokkos::parallel_for(label, Policy(space, 0, count), kernel);
}

}  // namespace oblong::detail
