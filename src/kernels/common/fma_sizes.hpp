// What planners need to know of the multiply-add main loop.
#pragma once

#include "plan/decomposition.hpp"

namespace oblong::detail {

/// Each lane sums 8 columns of 4 or 8 rows.
inline constexpr int fma_lanes = 128;

/// Whether the loop stores as well down C's memory as across it.
constexpr bool stores_both_ways(const Tile& tile) { return tile.m > 2 * tile.n; }

}  // namespace oblong::detail
