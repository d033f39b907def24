// Single reads, with what a GPU should know of them. Elsewhere they are plain ones.
#pragma once

#include "arch/kokkos.hpp"
#ifdef __CUDACC__
#include "arch/aligned_array.hpp"
#endif

namespace oblong::detail {

/// Keeps a GPU's compiler from working the value out again at each use.
KOKKOS_FORCEINLINE_FUNCTION unsigned settled(unsigned value) {
#ifdef __CUDA_ARCH__
  asm("" : "+r"(value));
#endif
  return value;
}

/// The compiler then steps the pointer as written; see opaque.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION const Scalar* settled(const Scalar* pointer) {
#ifdef __CUDA_ARCH__
  return opaque(pointer);
#else
  return pointer;
#endif
}

template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION const Scalar& at_byte(const Scalar* cells, unsigned byte) {
  return *reinterpret_cast<const Scalar*>(reinterpret_cast<const char*>(cells) + byte);
}

/// Of memory that streams through the cache.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Scalar read_once(const Scalar* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (alignof(Scalar) == sizeof(Scalar)) {
    const auto array = read_only_array<1>(from);
    return reinterpret_cast<const Scalar&>(array);
  } else
#endif
  {
    return *from;
  }
}

KOKKOS_FORCEINLINE_FUNCTION void prefetch_element([[maybe_unused]] const void* memory) {
#ifdef __CUDA_ARCH__
  prefetch(memory);
#endif
}

/// Keeps a GPU's compiler from holding on to an earlier conversion, which takes twice the
/// registers.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION double widened_again(Real value) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Real) == sizeof(float)) {
    double wide;
    asm volatile("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(value));
    return wide;
  }
#endif
  return value;
}

}  // namespace oblong::detail
