// Neighbouring scalars that fill four words, moved by one instruction where the hardware has it.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "arch/kokkos.hpp"

namespace oblong::detail {

template <class Scalar>
struct alignas(16) Vec128 {
  static constexpr int size = 16 / sizeof(Scalar);
  Scalar at[size];
};

/// Stands for what lies beyond an edge of C, where no result is stored. On a host it is a quiet
/// NaN, since a zero times an infinity would raise FE_INVALID. A GPU has no such flag, and pads k
/// with it.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Scalar padding() {
#ifdef OBLONG_COMPILING_FOR_GPU
  return {};
#else
  constexpr auto nan = std::numeric_limits<RealOf<Scalar> >::quiet_NaN();
  if constexpr (is_complex<Scalar>) {
    return {nan, nan};
  } else {
    return nan;
  }
#endif
}

template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION bool is_vec128_aligned(const Scalar* address) {
  return reinterpret_cast<std::uintptr_t>(address) % alignof(Vec128<Scalar>) == 0;
}

template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION void add_multiple(Vec128<Scalar>& sum, Scalar factor,
                                              const Vec128<Scalar>& vec) {
  OBLONG_UNROLL
  for (int i = 0; i < Vec128<Scalar>::size; ++i) multiply_add(sum.at[i], factor, vec.at[i]);
}

/// `from` must be aligned to 16 bytes.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Vec128<Scalar> load_vec128(const Scalar* from) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Scalar, float>) {
    [[maybe_unused]] const float4 v = *reinterpret_cast<const float4*>(from);
    return {{v.x, v.y, v.z, v.w}};
  } else if constexpr (std::is_same_v<Scalar, double>) {
    [[maybe_unused]] const double2 v = *reinterpret_cast<const double2*>(from);
    return {{v.x, v.y}};
  } else
#endif
  {
    return *reinterpret_cast<const Vec128<Scalar>*>(from);
  }
}

/// Stores a result that this kernel will not read, so that it does not push inputs out of the
/// cache. `to` must be aligned to 16 bytes.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION void stream_vec128(Scalar* to, const Vec128<Scalar>& vec) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Scalar, float>) {
    __stcs(reinterpret_cast<float4*>(to), {vec.at[0], vec.at[1], vec.at[2], vec.at[3]});
  } else if constexpr (std::is_same_v<Scalar, double>) {
    __stcs(reinterpret_cast<double2*>(to), {vec.at[0], vec.at[1]});
  } else
#endif
  {
    *reinterpret_cast<Vec128<Scalar>*>(to) = vec;
  }
}

}  // namespace oblong::detail
