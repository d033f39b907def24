// How the lanes of a warp share the rows or columns of a tensor-core instruction.
#pragma once

#include "arch/kokkos.hpp"

namespace oblong::detail {

/// Lane `lane` of `lanes` holds two indices. Paired, they are neighbours, for one wide access.
/// Otherwise neighbouring lanes hold neighbours, so that narrow accesses fill their sectors.
KOKKOS_FORCEINLINE_FUNCTION constexpr int held_index(bool paired, int lanes, int lane, int which) {
  return paired ? 2 * lane + which : lane + lanes * which;
}

}  // namespace oblong::detail
