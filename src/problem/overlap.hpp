// Decides exactly whether strided matrices share memory. Comparing address ranges is not enough:
// disjoint blocks of one matrix interleave.
#pragma once

#include <oblong/detail/problem.hpp>

namespace oblong::detail {

struct Axis {
  Index extent, stride;
};

/// Where a matrix's elements lie. Strides count elements and are not negative.
struct Grid {
  const void* data;
  Axis rows, cols;
  Index element_bytes;
};

inline bool is_empty(const Grid& grid) { return grid.rows.extent == 0 || grid.cols.extent == 0; }

bool overlaps_itself(const Grid& grid);

/// Each span in bytes must be under 2^62.
bool overlap(const Grid& x, const Grid& y);

}  // namespace oblong::detail
