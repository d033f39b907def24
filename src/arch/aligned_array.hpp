// Neighbouring scalars of up to 16 bytes in all, moved by one CUDA instruction.
#pragma once

#include <cstdint>

#include "arch/warp.hpp"

namespace oblong::detail {

/// A complex number is two of these reals.
template <class Real, int Count>
struct alignas(Count * sizeof(Real)) AlignedArray {
  Real at[Count];
};

template <class Scalar>
inline constexpr int reals_in = is_complex<Scalar> ? 2 : 1;

template <int Count, class Scalar>
using AlignedArrayOf = AlignedArray<RealOf<Scalar>, Count * reals_in<Scalar>>;

/// The widest aligned array, and its scalars.
template <class Scalar>
inline constexpr int unit_k = 16 / sizeof(Scalar);
template <class Scalar>
using Unit = AlignedArrayOf<unit_k<Scalar>, Scalar>;

/// Whether aligned arrays of `Count` scalars are aligned at `data` and at any multiple of `stride`
/// from it.
template <int Count, class Scalar>
OBLONG_DEVICE bool has_aligned_arrays(const Scalar* data, Index stride) {
  return reinterpret_cast<std::uintptr_t>(data) % (Count * sizeof(Scalar)) == 0 &&
         stride % Count == 0;
}

/// Of memory that nothing writes while the kernel runs. The cache fetches 256 bytes around it:
/// scattered requests of 128 bytes get only three quarters of an H100's bandwidth.
template <int Count, class Scalar>
OBLONG_DEVICE AlignedArrayOf<Count, Scalar> read_only_array(const Scalar* from) {
  AlignedArrayOf<Count, Scalar> array;
  auto& at = array.at;
  constexpr bool single = sizeof(at[0]) == 4;
  if constexpr (single && sizeof(at) == 4) {
    asm volatile("ld.global.nc.L2::256B.f32 %0, [%1];" : "=f"(at[0]) : "l"(from));
  } else if constexpr (single && sizeof(at) == 8) {
    asm volatile("ld.global.nc.L2::256B.v2.f32 {%0,%1}, [%2];"
                 : "=f"(at[0]), "=f"(at[1])
                 : "l"(from));
  } else if constexpr (single) {
    asm volatile("ld.global.nc.L2::256B.v4.f32 {%0,%1,%2,%3}, [%4];"
                 : "=f"(at[0]), "=f"(at[1]), "=f"(at[2]), "=f"(at[3])
                 : "l"(from));
  } else if constexpr (sizeof(at) == 8) {
    asm volatile("ld.global.nc.L2::256B.f64 %0, [%1];" : "=d"(at[0]) : "l"(from));
  } else {
    asm volatile("ld.global.nc.L2::256B.v2.f64 {%0,%1}, [%2];"
                 : "=d"(at[0]), "=d"(at[1])
                 : "l"(from));
  }
  return array;
}

/// As read_only_array, past the first-level cache. For sectors that no other load reads: SYRK gains
/// 5% by it on aligned lines, and would lose a third on others.
template <int Count>
OBLONG_DEVICE AlignedArray<double, Count> read_past_cache(const double* from) {
  AlignedArray<double, Count> array;
  auto& at = array.at;
  if constexpr (Count == 1) {
    asm volatile("ld.global.nc.L1::no_allocate.L2::256B.f64 %0, [%1];" : "=d"(at[0]) : "l"(from));
  } else {
    asm volatile("ld.global.nc.L1::no_allocate.L2::256B.v2.f64 {%0,%1}, [%2];"
                 : "=d"(at[0]), "=d"(at[1])
                 : "l"(from));
  }
  return array;
}

/// Stores a result that this kernel will not read, so that it does not push inputs out of the
/// cache.
template <class Real, int Count>
OBLONG_DEVICE void stream_array(void* to, const AlignedArray<Real, Count>& array) {
  const auto& at = array.at;
  if constexpr (sizeof(Real) == 8) {
    __stcs(static_cast<double2*>(to), {at[0], at[1]});
  } else if constexpr (Count == 2) {
    __stcs(static_cast<float2*>(to), {at[0], at[1]});
  } else {
    __stcs(static_cast<float4*>(to), {at[0], at[1], at[2], at[3]});
  }
}

}  // namespace oblong::detail
