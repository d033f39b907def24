// The Hopper kernels, which are compiled apart because they need flags of their own.
#pragma once

#include "arch/kokkos.hpp"
#include "tile/tiling.hpp"

namespace oblong::detail {

#ifdef OBLONG_HAS_WGMMA
template <class Space>
inline constexpr bool has_wgmma_kernels = std::is_same_v<Space, Kokkos::Cuda>;

void launch_wgmma_blocked(const char* label, const Kokkos::Cuda& space, int teams,
                          const Tiling<float>& tiling);
void launch_wgmma_small_k(const char* label, const Kokkos::Cuda& space, const Tile& tile,
                          const Tiling<float>& tiling);
#else
template <class Space>
inline constexpr bool has_wgmma_kernels = false;
#endif

}  // namespace oblong::detail
