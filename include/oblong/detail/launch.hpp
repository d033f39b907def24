// What the generic kernel shares with the compiled ones: launching a range, and unrolling.
#pragma once

#include <Kokkos_Core.hpp>
#include <oblong/detail/problem.hpp>
#include <type_traits>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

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

/// Inside an OpenMP parallel region, Kokkos 5 aborts on a launch and Kokkos 4 can deadlock.
template <class Space>
bool must_run_on_calling_thread() {
#ifdef KOKKOS_ENABLE_OPENMP
  if constexpr (std::is_same_v<Space, Kokkos::OpenMP>) return omp_get_level() > 0;
#endif
  return false;
}

/// Queues `kernel(i)` for each i below `count`.
template <class Space, class Kernel>
void launch_range(const char* label, const Space& space, Index count, const Kernel& kernel) {
  if constexpr (is_host<Space>) {
    if (must_run_on_calling_thread<Space>()) {
      for (Index i = 0; i < count; ++i) kernel(i);
      return;
    }
  }
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>;
  Kokkos::parallel_for(label, Policy(space, 0, count), kernel);
}

}  // namespace oblong::detail
