// Products of bytes: on Hopper's INT8 tensor cores, and four at a time in one thread.
#pragma once

#include <cstdint>

#include "arch/kokkos.hpp"
#ifdef OBLONG_FOR_SM_90A
#include "arch/hopper.hpp"
#endif

namespace oblong::detail {

/// `sum` plus the four products of x's and y's bytes.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t dot_of_bytes(std::uint32_t x, std::uint32_t y,
                                                       std::uint32_t sum) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
  return __dp4a(x, y, sum);
#else
  for (int bit = 0; bit < 32; bit += 8) sum += (x >> bit & 255) * (y >> bit & 255);
  return sum;
#endif
}

KOKKOS_FORCEINLINE_FUNCTION int byte_of(std::uint32_t word, int byte) {
#ifdef __CUDA_ARCH__
  return static_cast<int>(__byte_perm(word, 0, 0x4440 + byte));
#else
  return static_cast<int>(word >> 8 * byte & 255);
#endif
}

/// The upper half of the product.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t high_product(std::uint32_t x, std::uint32_t y) {
#ifdef __CUDA_ARCH__
  return __umulhi(x, y);
#else
  return static_cast<std::uint32_t>(std::uint64_t{x} * y >> 32);
#endif
}

/// Of a magnitude under 2^30. A GPU's own conversion has a quarter of the rate of this addition.
KOKKOS_FORCEINLINE_FUNCTION double small_to_double(int x) {
#ifdef __CUDA_ARCH__
  return __hiloint2double(0x43300000, x + (1 << 30)) - (0x1p52 + 0x1p30);
#else
  return x;
#endif
}

#ifdef OBLONG_FOR_SM_90A
/// Of four numbers under 256, the first lowest.
OBLONG_DEVICE std::uint32_t joined_bytes(std::uint32_t x, std::uint32_t y, std::uint32_t z,
                                         std::uint32_t w) {
  return __byte_perm(__byte_perm(x, y, 0x40), __byte_perm(z, w, 0x40), 0x5410);
}

/// Stores what this kernel will not read, so that it does not push inputs out of the cache.
OBLONG_DEVICE void stream_word(std::uint32_t* to, std::uint32_t word) { __stcs(to, word); }

// clang-format off
#define OBLONG_8_INTEGERS(i) "+r"(d[i]), "+r"(d[i + 1]), "+r"(d[i + 2]), "+r"(d[i + 3]), \
                             "+r"(d[i + 4]), "+r"(d[i + 5]), "+r"(d[i + 6]), "+r"(d[i + 7])
#define OBLONG_32_INTEGERS(i) OBLONG_8_INTEGERS(i), OBLONG_8_INTEGERS(i + 8), \
                              OBLONG_8_INTEGERS(i + 16), OBLONG_8_INTEGERS(i + 24)

/// d (64 x 256 over a warpgroup) = a (64 x 32) * b (32 x 256) + (keep ? d : 0), exactly. a and b
/// are descriptors of unsigned bytes in shared memory.
OBLONG_DEVICE void multiply_bytes(std::uint32_t (&d)[128], std::uint64_t a, std::uint64_t b, int keep) {
  asm volatile("{.reg .pred p; setp.ne.b32 p, %130, 0;"
               "wgmma.mma_async.sync.aligned.m64n256k32.s32.u8.u8 {" OBLONG_128_NAMES
               "}, %128, %129, p;}"
               : OBLONG_32_INTEGERS(0), OBLONG_32_INTEGERS(32), OBLONG_32_INTEGERS(64),
                 OBLONG_32_INTEGERS(96)
               : "l"(a), "l"(b), "r"(keep));
}
// clang-format on

/// Waits for all groups, and stops the compiler from reading `sums` any earlier.
OBLONG_DEVICE void wgmma_finish(std::uint32_t (&sums)[128]) {
  wgmma_wait<0>();
  OBLONG_UNROLL
  for (std::uint32_t& sum : sums) asm volatile("" : "+r"(sum)::"memory");
}
#endif

}  // namespace oblong::detail
