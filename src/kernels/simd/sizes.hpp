// The sizes of the CPU's main loops, shared by the planner and the kernels.
#pragma once

#include "plan/simd.hpp"

namespace oblong::detail {

/// What a vector holds: neighbours in a row of C, or neighbours along k.
enum class SimdLoop { panels, dots };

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
