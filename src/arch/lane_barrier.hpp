// A barrier for 32 neighbouring threads of a team, where a GPU has one that costs next to nothing.
#pragma once

#include "arch/kokkos.hpp"

namespace oblong::detail {

#ifdef __CUDA_ARCH__
inline constexpr bool has_lane_barrier = true;
#else
inline constexpr bool has_lane_barrier = false;
#endif

/// Does nothing unless `has_lane_barrier`.
KOKKOS_FORCEINLINE_FUNCTION void lane_barrier() {
#ifdef __CUDA_ARCH__
  __syncwarp();
#endif
}

}  // namespace oblong::detail
