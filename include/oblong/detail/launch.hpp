// What the generic kernel shares with the compiled ones: launching a range, and unrolling.
#pragma once

#include <Kokkos_Core.hpp>
#include <oblong/detail/problem.hpp>
#include <type_traits>

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define OBLONG_COMPILING_FOR_GPU
#endif

// Register arrays stay in registers only if every index is a constant. Host compilers unroll such
// short loops unasked.
#ifdef OBLONG_COMPILING_FOR_GPU
#define OBLONG_UNROLL _Pragma("unroll")
#define OBLONG_NO_UNROLL _Pragma("unroll 1")
#else
#define OBLONG_UNROLL
#define OBLONG_NO_UNROLL
#endif

namespace oblong::detail {

template <class Space>
inline constexpr bool is_host = std::is_same_v<typename Space::memory_space, Kokkos::HostSpace>;

/// Whether a launch can return before its work is done.
template <class Space>
inline constexpr bool launches_return_early = !is_host<Space>;
#ifdef KOKKOS_ENABLE_HPX
template <>
inline constexpr bool launches_return_early<Kokkos::Experimental::HPX> = true;
#endif

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T lesser(T x, T y) {
  return y < x ? y : x;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T greater(T x, T y) {
  return x < y ? y : x;
}

/// Leaves a multiprocessor's registers to so many teams. On CUDA, Kokkos refuses a launch unless
/// the second bound's teams also fit the card's shared memory together. One team of all their
/// threads gets the same registers, and runs on every card.
template <class Space, int Threads, int Teams>
using BoundsFor =
#ifdef KOKKOS_ENABLE_CUDA
    std::conditional_t<std::is_same_v<Space, Kokkos::Cuda>,
                       Kokkos::LaunchBounds<Threads * Teams, 1>,
                       Kokkos::LaunchBounds<Threads, Teams>>;
#else
    Kokkos::LaunchBounds<Threads, Teams>;
#endif

/// Whether the caller is inside a host kernel or an OpenMP parallel region, where a launch would
/// hang, throw or abort. Compiled into the library for every execution space.
template <class Space>
bool must_run_on_calling_thread(const Space& space);

/// Queues `kernel(i)` for each i below `count`.
template <class Space, class Kernel>
void launch_range(const char* label, const Space& space, Index count, const Kernel& kernel) {
  if constexpr (is_host<Space>) {
    if (must_run_on_calling_thread(space)) {
      for (Index i = 0; i < count; ++i) kernel(i);
      return;
    }
  }
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>;
  Kokkos::parallel_for(label, Policy(space, 0, count), kernel);
}

}  // namespace oblong::detail
