// Which accumulators of a tile each lane of the multiply-add main loop keeps.
#pragma once

#include "arch/vec128.hpp"
#include "kernels/common/fma_sizes.hpp"

namespace oblong::detail {

/// A lane takes 8 columns and some rows, in 128-bit vectors that are spread over the tile.
/// Neighbouring lanes take neighbouring vectors, so that their reads of shared memory and their
/// stores leave no gaps.
template <class Scalar, int M, int N, int KPartitions>
struct FmaLanes {
  static constexpr int vec = Vec128<Scalar>::size;
  static constexpr int cols = 8, across = N / cols;
  static constexpr int down = fma_lanes / KPartitions / across, rows = M / down;
  static_assert(rows % 4 == 0 && across % 2 == 0 && down % 2 == 0);

  // Four lanes form a square. Shared memory serves two lanes at once if they read the same vector.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int place_down(int lane) {
    return lane % (across * down) / (2 * across) * 2 + lane / 2 % 2;
  }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int place_across(int lane) {
    return lane % (2 * across) / 4 * 2 + lane % 2;
  }

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int row_at(int place, int i) {
    return (i / vec * down + place) * vec + i % vec;
  }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int row_of(int lane, int i) {
    return row_at(place_down(lane), i);
  }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int col_of(int lane, int j) {
    return (j / vec * across + place_across(lane)) * vec + j % vec;
  }
  /// The lane's partition of k: it takes this value of k in a shared tile, and every
  /// `KPartitions`-th after it.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int partition_of(int lane) {
    return KPartitions == 1 ? 0 : lane / (across * down);
  }
};

}  // namespace oblong::detail
