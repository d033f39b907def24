// FP16 values, two to a register.
#pragma once

#include <cstdint>

#include "arch/warp.hpp"

namespace oblong::detail {

/// The first is in the low half.
using Fp16Pair = std::uint32_t;

/// The least magnitude that rounds to infinity.
inline constexpr float fp16_overflow = 65520;

OBLONG_DEVICE Fp16Pair round_to_fp16(float first, float second) {
  Fp16Pair pair;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  return pair;
}

OBLONG_DEVICE void widen_fp16(Fp16Pair pair, float& first, float& second) {
  asm("{.reg .b16 x, y; mov.b32 {x, y}, %2; cvt.f32.f16 %0, x; cvt.f32.f16 %1, y;}"
      : "=f"(first), "=f"(second)
      : "r"(pair));
}

}  // namespace oblong::detail
