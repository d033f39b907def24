// Copies to shared memory that do not wait: CUDA's from compute capability 8.0, and elsewhere plain
// ones.
#pragma once

#include <cstdint>

#include "arch/kokkos.hpp"
#ifdef __CUDACC__
#include "arch/aligned_array.hpp"
#endif

namespace oblong::detail {

#ifdef __CUDACC__
/// Starts a copy to shared memory, if `wanted`. The cache fetches as for read_only_array.
template <int Bytes>
OBLONG_DEVICE void start_copy_if(bool wanted, std::uint32_t to, const void* from) {
  if constexpr (Bytes == 16) {
    asm volatile(
        "{.reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.cg.shared.global.L2::256B [%0], [%1], "
        "16;}" ::"r"(to),
        "l"(from), "r"(static_cast<int>(wanted))
        : "memory");
  } else {
    asm volatile(
        "{.reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.ca.shared.global.L2::256B [%0], [%1], "
        "%3;}" ::"r"(to),
        "l"(from), "r"(static_cast<int>(wanted)), "n"(Bytes)
        : "memory");
  }
}

/// Unless `wanted`, it reads nothing and writes zeros.
template <int Bytes>
OBLONG_DEVICE void start_copy_or_zeros(bool wanted, std::uint32_t to, const void* from) {
  if constexpr (Bytes == 16) {
    asm volatile(
        "{.reg .pred p; setp.eq.b32 p, %2, 0; cp.async.cg.shared.global.L2::256B [%0], [%1], 16, "
        "p;}" ::"r"(to),
        "l"(from), "r"(static_cast<int>(wanted))
        : "memory");
  } else {
    asm volatile(
        "{.reg .pred p; setp.eq.b32 p, %2, 0; cp.async.ca.shared.global.L2::256B [%0], [%1], %3, "
        "p;}" ::"r"(to),
        "l"(from), "r"(static_cast<int>(wanted)), "n"(Bytes)
        : "memory");
  }
}

OBLONG_DEVICE void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// Waits until at most `Pending` of this thread's committed groups are still under way.
template <int Pending>
OBLONG_DEVICE void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}
#endif

/// Neighbours that one instruction moves.
template <class Scalar, int Width>
struct alignas(Width == 1 ? alignof(Scalar) : Width * sizeof(Scalar)) CopyVector {
  Scalar at[Width];
};

template <int Width, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION void start_vector_copy(Scalar* to, const Scalar* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  // A complex number may be aligned to half its size only.
  constexpr int bytes = alignof(CopyVector<Scalar, Width>);
  OBLONG_UNROLL
  for (int at = 0; at < Width * static_cast<int>(sizeof(Scalar)); at += bytes)
    start_copy_if<bytes>(true, shared_address(to) + at, reinterpret_cast<const char*>(from) + at);
#else
  *reinterpret_cast<CopyVector<Scalar, Width>*>(to) =
      *reinterpret_cast<const CopyVector<Scalar, Width>*>(from);
#endif
}

/// Makes a group of the copies that this thread has started since the last one.
KOKKOS_FORCEINLINE_FUNCTION void commit_vector_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  commit_copies();
#endif
}

template <int Pending>
KOKKOS_FORCEINLINE_FUNCTION void wait_for_vector_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  wait_for_copies<Pending>();
#endif
}

/// Of a result that this kernel will not read.
template <class Scalar, int Width>
KOKKOS_FORCEINLINE_FUNCTION void stream_vector(Scalar* to,
                                               const CopyVector<Scalar, Width>& vector) {
#ifdef __CUDA_ARCH__
  if constexpr (alignof(CopyVector<Scalar, Width>) == 16) {
    stream_array(to, reinterpret_cast<const Unit<Scalar>&>(vector));
  } else
#endif
  {
    *reinterpret_cast<CopyVector<Scalar, Width>*>(to) = vector;
  }
}

}  // namespace oblong::detail
