// Decides exactly whether strided arrays share memory. Comparing address ranges is not enough:
// disjoint blocks of one matrix interleave.
#pragma once

#include <cstdint>

#include "problem/grid.hpp"

namespace oblong::detail {

/// The addresses of the first byte, and of the one after the last. The grid is not empty.
std::uintptr_t begin_of(const Grid& grid);
std::uintptr_t end_of(const Grid& grid);

bool overlaps_itself(const Grid& grid);

/// Each span in bytes must be under 2^62.
bool overlap(const Grid& x, const Grid& y);

}  // namespace oblong::detail
