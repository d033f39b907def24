// Describes an execution space to the planner.
#pragma once

#include <algorithm>

#include "arch/kokkos.hpp"
#include "kernel/wgmma_kernels.hpp"
#include "plan/plan.hpp"

namespace oblong::detail {

template <class Space>
Device device_of([[maybe_unused]] const Space& space) {
  if constexpr (is_host<Space>) {
    return {Space::name(), Engine::host_fma, host_multiprocessors};
  } else {
    constexpr int threads_per_multiprocessor = 2048;  // typical; Kokkos gives only the product
    const int threads = static_cast<int>(space.concurrency());
    return {Space::name(), Engine::gpu_fma, std::max(1, threads / threads_per_multiprocessor)};
  }
}

#ifdef KOKKOS_ENABLE_CUDA
inline Device device_of(const Kokkos::Cuda& space) {
  const cudaDeviceProp& gpu = space.cuda_device_prop();
  // sm_90a code runs on compute capability 9.0 and on nothing later.
  const bool wgmma = has_wgmma_kernels<Kokkos::Cuda> && gpu.major == 9 && gpu.minor == 0;
  return {gpu.name, wgmma ? Engine::wgmma : Engine::gpu_fma, gpu.multiProcessorCount};
}
#endif

}  // namespace oblong::detail
