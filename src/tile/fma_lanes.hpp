// Which sums of a tile each lane of the multiply-add main loop keeps.
#pragma once

#include "arch/quad.hpp"
#include "plan/tiles.hpp"

namespace oblong::detail {

/// A lane takes 8 columns and some rows, in quads that are spread over the tile. Neighbouring lanes
/// take neighbouring quads, so that their reads of scratch and their stores leave no gaps.
template <class Scalar, int M, int N, int Turns>
struct FmaLanes {
  static constexpr int quad = Quad<Scalar>::size;
  static constexpr int cols = 8, across = N / cols;
  static constexpr int down = fma_lanes / Turns / across, rows = M / down;
  static_assert(rows % 4 == 0 && across % 2 == 0 && down % 2 == 0);

  // Four lanes form a square. Scratch serves two lanes at once if they read the same quad.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int place_down(int lane) {
    return lane % (across * down) / (2 * across) * 2 + lane / 2 % 2;
  }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int place_across(int lane) {
    return lane % (2 * across) / 4 * 2 + lane % 2;
  }

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int row_at(int place, int i) {
    return (i / quad * down + place) * quad + i % quad;
  }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int row_of(int lane, int i) {
    return row_at(place_down(lane), i);
  }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int col_of(int lane, int j) {
    return (j / quad * across + place_across(lane)) * quad + j % quad;
  }
  /// A lane takes this value of k in a slab, and every `Turns`-th after it.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int turn_of(int lane) {
    return Turns == 1 ? 0 : lane / (across * down);
  }
};

}  // namespace oblong::detail
