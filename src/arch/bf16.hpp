// BF16 values, and the warp-wide instructions on them. Needs compute capability 8.0.
#pragma once

#include <cstdint>

#include "arch/warp.hpp"

namespace oblong::detail {

/// Two BF16 values in one register, the first in the low half.
using Bf16Pair = std::uint32_t;

OBLONG_DEVICE Bf16Pair round_to_bf16(float first, float second) {
  Bf16Pair pair;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  return pair;
}
OBLONG_DEVICE Bf16Pair truncate_to_bf16(float first, float second) {
  return __byte_perm(__float_as_uint(first), __float_as_uint(second), 0x7632);
}
OBLONG_DEVICE Bf16Pair swapped(Bf16Pair pair) { return __byte_perm(pair, 0, 0x1032); }
OBLONG_DEVICE float first_of(Bf16Pair pair) { return __uint_as_float(pair << 16); }
OBLONG_DEVICE float second_of(Bf16Pair pair) { return __uint_as_float(pair & 0xffff0000); }
OBLONG_DEVICE std::uint32_t bits_of(float value) { return __float_as_uint(value); }

/// Makes the compiler finish computing these here, instead of where they are used.
OBLONG_DEVICE void settle(Bf16Pair (&pairs)[4]) {
  asm volatile("" : "+r"(pairs[0]), "+r"(pairs[1]), "+r"(pairs[2]), "+r"(pairs[3]));
}
OBLONG_DEVICE void settle(float& value) { asm volatile("" : "+f"(value)); }

/// Stores a warp's 16 x 16 fragment as four 8 x 8 matrices, whose rows are 16 bytes. `halves` holds
/// the first and the second eight values of each line.
template <int Lines>
OBLONG_DEVICE void store_fragment(uint4 (&halves)[2][Lines], int first_line, int lane,
                                  const Bf16Pair (&matrices)[4]) {
#ifdef OBLONG_FOR_SM_90A
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};" ::"r"(
                   shared_address(&halves[lane / 16][first_line + lane % 16])),
               "r"(matrices[0]), "r"(matrices[1]), "r"(matrices[2]), "r"(matrices[3])
               : "memory");
#else
  const std::uint32_t first = shared_address(&halves[0][first_line]) + lane * sizeof(Bf16Pair);
  OBLONG_UNROLL
  for (int i = 0; i < 4; ++i)
    write_shared(first + (i / 2 * Lines + i % 2 * 8) * sizeof(uint4), matrices[i]);
#endif
}

/// Loads such a fragment as hmma takes b: both halves of eight lines, and then of the other eight.
template <int Lines>
OBLONG_DEVICE void load_fragment(const uint4 (&halves)[2][Lines], int first_line, int lane,
                                 Bf16Pair (&matrices)[4]) {
  asm volatile(
      "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
      : "=r"(matrices[0]), "=r"(matrices[1]), "=r"(matrices[2]), "=r"(matrices[3])
      : "r"(shared_address(&halves[lane / 8 % 2][lane / 16 * 8 + lane % 8]) + first_line * 16)
      : "memory");
}

/// d (16 x 8) += a (16 x 16) * b (16 x 8), over a warp.
OBLONG_DEVICE void hmma(float* d, const Bf16Pair (&a)[4], Bf16Pair b0, Bf16Pair b1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
      "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

}  // namespace oblong::detail
