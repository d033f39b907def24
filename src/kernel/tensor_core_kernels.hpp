// The kernels on tensor cores, which are compiled apart because they need flags of their own.
#pragma once

#include <cstddef>
#include <type_traits>

#include "arch/kokkos.hpp"
#include "plan/plan.hpp"
#include "tile/tiling.hpp"

namespace oblong::detail {

/// Calls `use` with `index`, which is below `Count`, as a compile-time constant.
template <std::size_t Count, class Use>
void with_constant(int index, const Use& use) {
  if constexpr (Count > 1) {
    if (index < static_cast<int>(Count) - 1) return with_constant<Count - 1>(index, use);
  }
  use(std::integral_constant<std::size_t, Count - 1>());
}

#ifdef OBLONG_HAS_WGMMA
template <class Space>
inline constexpr bool has_wgmma = std::is_same_v<Space, Kokkos::Cuda>;
#else
template <class Space>
inline constexpr bool has_wgmma = false;
#endif

#ifdef OBLONG_HAS_TENSOR_CORES
template <class Space>
inline constexpr bool has_tensor_cores = std::is_same_v<Space, Kokkos::Cuda>;

#define OBLONG_TENSOR_CORE_LAUNCH(name, Scalar)                             \
  void name(const char* label, const Kokkos::Cuda& space, const Plan& plan, \
            const Tiling<Scalar>& tiling)

template <class Scalar>
OBLONG_TENSOR_CORE_LAUNCH(launch_wgmma_blocked, Scalar);
template <class Scalar>
OBLONG_TENSOR_CORE_LAUNCH(launch_wgmma_small_k, Scalar);
template <class Scalar>
OBLONG_TENSOR_CORE_LAUNCH(launch_hmma_blocked, Scalar);
template <class Scalar>
OBLONG_TENSOR_CORE_LAUNCH(launch_hmma_small_k, Scalar);
template <class Scalar>
OBLONG_TENSOR_CORE_LAUNCH(launch_dmma_blocked, Scalar);
template <class Scalar>
OBLONG_TENSOR_CORE_LAUNCH(launch_dmma_small_k, Scalar);
template <class Scalar>
OBLONG_TENSOR_CORE_LAUNCH(launch_dmma_update, Scalar);
template <class Scalar>
OBLONG_TENSOR_CORE_LAUNCH(launch_dmma_inner_product, Scalar);
#else
template <class Space>
inline constexpr bool has_tensor_cores = false;
#endif

template <class Scalar>
inline constexpr bool is_single = std::is_same_v<RealOf<Scalar>, float>;

}  // namespace oblong::detail
