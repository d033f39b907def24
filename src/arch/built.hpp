// Which instructions this build has kernels for.
#pragma once

#include <type_traits>

#include "arch/kokkos.hpp"
#include "plan/device.hpp"

namespace oblong::detail {

template <class Space>
constexpr Capabilities built_for() {
#if defined(OBLONG_HAS_WGMMA)
  if (std::is_same_v<Space, Kokkos::Cuda>) return capability::hopper;
#elif defined(OBLONG_HAS_TENSOR_CORES)
  if (std::is_same_v<Space, Kokkos::Cuda>) return capability::ampere;
#endif
  return is_host<Space> ? capability::cpu : capability::gpu;
}

}  // namespace oblong::detail
