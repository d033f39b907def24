#include "runtime/device.hpp"

#ifdef KOKKOS_ENABLE_CUDA

#include "kernel/tensor_core_kernels.hpp"
#include "plan/gpu_rates.hpp"

namespace oblong::detail {

Device device_of(const Kokkos::Cuda& space) {
  const cudaDeviceProp& gpu = space.cuda_device_prop();
  const Hardware built = has_wgmma<Kokkos::Cuda>          ? Hardware::hopper
                         : has_tensor_cores<Kokkos::Cuda> ? Hardware::ampere
                                                          : Hardware::gpu;
  return {gpu.name, hardware_of(10 * gpu.major + gpu.minor, built), gpu.multiProcessorCount};
}

}  // namespace oblong::detail

#endif
