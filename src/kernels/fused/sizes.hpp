// The sizes that the fused kernels and their planner agree on.
#pragma once

#include <oblong/detail/problem.hpp>

#include "plan/resources.hpp"

namespace oblong::detail {

/// A GPU's panel kernel. In deep scratch, one team is several groups of warps with a panel each,
/// which share the coefficients. Without it, each team is one group.
inline constexpr Resources fused_deep{512, 222 * 1024, 1, true};
inline constexpr Resources fused_shallow{128, 39 * 1024, 4};

/// A warp multiplies tiles of this side, and keeps one tile of G in registers.
inline constexpr int fused_tile = 16;
/// The side of a block of coefficients.
inline constexpr int fused_block = 8;

/// Up to this many real columns, a thread keeps whole rows in registers. A second kernel takes half
/// as many, with twice the threads.
inline constexpr int narrow_columns = 4, narrow_rows_per_thread = 6;
constexpr Resources narrow_resources(int width) { return {256, 6144 * width, 8 / width}; }

/// With one or two columns in W, some threads share each row of V. Each keeps so many bytes of four
/// rows in registers.
inline constexpr int shared_row_bytes = 32, shared_rows_per_thread = 4, most_sharers = 32;
constexpr Resources shared_rows_resources(int s) { return {256, 19 * 1024 * s, 4 - s}; }
constexpr int sharers_of(Index row_bytes) {
  return static_cast<int>(ceil_div(row_bytes, shared_row_bytes));
}

/// A CPU's panel has a multiple of `cpu_row_group` rows, and its columns are `cpu_panel_gap` longer
/// so that they do not share a set of the cache.
inline constexpr int cpu_row_group = 128, cpu_panel_gap = 16;
inline constexpr int most_cpu_columns = 512, most_cpu_block_columns = 128;
inline constexpr Index cpu_panel_bytes =
    Index{most_cpu_columns + most_cpu_block_columns} * (cpu_row_group + cpu_panel_gap) * 8;
inline constexpr Index cpu_small_matrix_bytes =
    Index{most_cpu_columns} * most_cpu_block_columns * 8;
/// A panel, the coefficients and the totals.
inline constexpr Index fused_thread_scratch_bytes = cpu_panel_bytes + 2 * cpu_small_matrix_bytes;

}  // namespace oblong::detail
