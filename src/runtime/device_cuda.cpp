#include "runtime/device.hpp"

#ifdef KOKKOS_ENABLE_CUDA

#include "kernel/hopper_kernels.hpp"

namespace oblong::detail {

Device device_of(const Kokkos::Cuda& space) {
  const cudaDeviceProp& gpu = space.cuda_device_prop();
  // sm_90a code runs on compute capability 9.0 and on nothing later.
  const bool hopper = has_hopper_kernels<Kokkos::Cuda> && gpu.major == 9 && gpu.minor == 0;
  return {gpu.name, hopper ? Hardware::hopper : Hardware::gpu, gpu.multiProcessorCount};
}

}  // namespace oblong::detail

#endif
