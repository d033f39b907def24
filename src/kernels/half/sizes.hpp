// The sizes that the 16-bit kernels are compiled for.
#pragma once

#include "plan/decomposition.hpp"

namespace oblong::detail {

/// Operands move in boxes of so many lines by so many values of k. A box's row is 128 bytes.
inline constexpr int half_box = 64;

/// A tile has 128 rows, and one of these widths.
inline constexpr int half_tile_rows = 128;
inline constexpr int half_tile_widths[] = {256, 128};

/// The ring of stages, and a warp's 8 x 64 sums on their way to C.
inline constexpr int half_ring_bytes = 192 * 1024, half_staging_bytes = 2048;
inline constexpr Resources half_resources{384, half_ring_bytes + 8 * half_staging_bytes + 1024, 1,
                                          true};

}  // namespace oblong::detail
