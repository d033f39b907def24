// The sizes of the CPU's main loops, shared by the planner and the kernels.
#pragma once

#include "plan/simd.hpp"

namespace oblong::detail {

/// In `dots` a vector holds neighbours along k, and in the others neighbours in a row of C.
enum class SimdLoop { panels, dots, small };

/// The small loop takes this much of k at a time, and is planned for sides up to it.
inline constexpr int small_side = 64;

/// With so few tiles across and a k under this, one call of a microkernel takes many rows.
inline constexpr int most_streamed_tiles = 2, least_unstreamed_k = 16;
/// With two tiles across, that is so many at a time.
inline constexpr int revisited_rows = 16;

/// Dense lines across k, up to so many, are copied for the dot products by whole vectors.
inline constexpr int most_unzipped_lines = 5;

/// BLIS's nr, in vectors.
inline constexpr int simd_across = 3;

/// BLIS's kc: the terms that a register sums before they are added to the rest. More would lose a
/// long single-precision sum its accuracy, and gain double precision nothing.
inline constexpr int simd_kc = 256;

/// Up to this width, a product is bound by memory, and its long operands are read where they lie.
inline constexpr int widest_thin = 48;

/// The most rows and columns of C that the loop of dot products sums at a time.
inline constexpr int widest_dots = 64;

}  // namespace oblong::detail
