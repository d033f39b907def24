#include "runtime/device.hpp"

#ifdef KOKKOS_ENABLE_CUDA

#include "arch/devices.hpp"
#include "kernel/tensor_core_kernels.hpp"
#include "plan/gpu_rates.hpp"

namespace oblong::detail {

// From Kokkos's copy of the properties, by which it accepts or refuses a launch.
Device device_of(const Kokkos::Cuda& space) {
  const cudaDeviceProp& gpu = space.cuda_device_prop();
  GpuModel model{gpu.name, 10 * gpu.major + gpu.minor};
  succeeds(cudaDeviceGetAttribute(
      &model.float_over_double, cudaDevAttrSingleToDoublePrecisionPerfRatio, space.cuda_device()));
  const Hardware built = has_wgmma<Kokkos::Cuda>          ? Hardware::hopper
                         : has_tensor_cores<Kokkos::Cuda> ? Hardware::ampere
                                                          : Hardware::gpu;
  Device device{gpu.name, hardware_of(model, built), gpu.multiProcessorCount};
  device.limits = {gpu.maxThreadsPerBlock, static_cast<int>(gpu.sharedMemPerBlock),
                   gpu.maxThreadsPerMultiProcessor,
                   static_cast<int>(gpu.sharedMemPerMultiprocessor),
                   gpu.maxBlocksPerMultiProcessor};
  return device;
}

}  // namespace oblong::detail

#endif
