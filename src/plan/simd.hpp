// The vector registers that a CPU may have.
#pragma once

namespace oblong::detail {

/// `baseline` is 128 bits of whatever the compiler targets, such as SSE2 or NEON.
enum class Simd { none, baseline, avx2, avx512 };

struct SimdSizes {
  const char* name;
  int vector_bytes;
  /// BLIS's mr: a microkernel keeps this many real rows of accumulators, in three quarters of the
  /// registers.
  int rows;
  /// Of the block of B that stays in the second-level cache.
  int block_bytes;
};

inline constexpr int largest_simd_block = 512 * 1024;

/// By Simd.
inline constexpr SimdSizes simd_sizes[] = {{"", 0, 0, 0},
#ifdef __aarch64__
                                           {"NEON", 16, 8, 192 * 1024},
#else
                                           {"128-bit", 16, 4, 192 * 1024},
#endif
                                           {"AVX2", 32, 4, 192 * 1024},
                                           {"AVX-512", 64, 8, largest_simd_block}};

}  // namespace oblong::detail
