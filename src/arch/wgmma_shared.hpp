// Hopper's warpgroup instruction on 16-bit operands that both lie in swizzled boxes of shared
// memory. Needs the sm_90a target.
#pragma once

#include "arch/tensor_copy.hpp"

namespace oblong::detail {

/// Of 16 values of k in boxes that follow one another along the lines. A box's rows are lines if
/// `AlongK`, and otherwise values of k.
template <bool AlongK>
OBLONG_DEVICE std::uint64_t box_descriptor(std::uint32_t boxes, int k) {
  constexpr std::uint32_t to_next_box = TensorMap::box_bytes >> 4;
  constexpr std::uint64_t to_next_eight_rows = 1024 >> 4, swizzled = 1;
  return ((boxes >> 4 & 0x3fff) + (k * (AlongK ? 2 : 128) >> 4) + (to_next_box << 16)) |
         to_next_eight_rows << 32 | swizzled << 62;
}

/// Stores four matrices of 8 x 8 sums in 16 bits. Lane 8 i + r says where row r of matrix i goes.
OBLONG_DEVICE void store_matrices(std::uint32_t row, const std::uint32_t (&pairs)[4]) {
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};" ::"r"(row),
               "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
               : "memory");
}

// clang-format off
#define OBLONG_128_SUMS OBLONG_64_SUMS, OBLONG_8_SUMS(64), OBLONG_8_SUMS(72), OBLONG_8_SUMS(80), \
    OBLONG_8_SUMS(88), OBLONG_8_SUMS(96), OBLONG_8_SUMS(104), OBLONG_8_SUMS(112), OBLONG_8_SUMS(120)
#define OBLONG_WGMMA_ON_BOXES(type, columns, sums, a, b, keep_name, a_across, b_across)          \
  asm volatile("{.reg .pred p; setp.ne.b32 p, " keep_name ", 0;"                                 \
               "wgmma.mma_async.sync.aligned.m64n" #columns "k16.f32." #type "." #type " "       \
               "{" OBLONG_##sums##_NAMES "}, " a ", " b ", p, 1, 1, " a_across ", " b_across ";}" \
               : OBLONG_##sums##_SUMS                                                            \
               : "l"(of_a), "l"(of_b), "r"(keep), "n"(AAlongK ? 0 : 1), "n"(BAlongK ? 0 : 1))

/// d (64 x N over a warpgroup) = a (64 x 16) * b (16 x N) + (keep ? d : 0), for an N of 128 or 256.
template <bool Bf16, bool AAlongK, bool BAlongK, int Sums>
OBLONG_DEVICE void wgmma_on_boxes(float (&d)[Sums], std::uint64_t of_a, std::uint64_t of_b, int keep) {
  if constexpr (Sums == 64 && Bf16) {
    OBLONG_WGMMA_ON_BOXES(bf16, 128, 64, "%64", "%65", "%66", "%67", "%68");
  } else if constexpr (Sums == 64) {
    OBLONG_WGMMA_ON_BOXES(f16, 128, 64, "%64", "%65", "%66", "%67", "%68");
  } else if constexpr (Bf16) {
    OBLONG_WGMMA_ON_BOXES(bf16, 256, 128, "%128", "%129", "%130", "%131", "%132");
  } else {
    OBLONG_WGMMA_ON_BOXES(f16, 256, 128, "%128", "%129", "%130", "%131", "%132");
  }
}
// clang-format on

}  // namespace oblong::detail
