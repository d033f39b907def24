// The sizes of the CPU's main loops, shared by the planner and the kernels.
#pragma once

namespace oblong::detail {

/// A processor's vector registers. `baseline` is 128 bits of whatever the compiler targets, such as
/// SSE2 or NEON.
enum class Simd { none, baseline, avx2, avx512 };

/// What a vector holds: neighbours in a row of C, or neighbours along k.
enum class SimdLoop { panels, dots };

struct SimdSizes {
  const char* name;
  int vector_bytes;
  /// A micro-kernel keeps this many real rows of `simd_across` sums: three quarters of the
  /// registers.
  int rows;
  /// Of the block of B that stays in the second-level cache.
  int block_bytes;
};

inline constexpr int simd_across = 3;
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

/// The terms that a register sums before they are added to the rest. More would lose a long
/// single-precision sum its accuracy, and gain double precision nothing.
inline constexpr int simd_run = 256;

/// Up to this width, a product is bound by memory, and its long operands are read where they lie.
inline constexpr int widest_thin = 48;

/// The most rows and columns of C that the loop of dot products sums at a time.
inline constexpr int widest_dots = 64;

}  // namespace oblong::detail
