#include "runtime/device.hpp"

#ifdef KOKKOS_ENABLE_CUDA

#include "arch/built.hpp"
#include "arch/deep_scratch.hpp"
#include "arch/devices.hpp"
#include "plan/gpu_rates.hpp"

namespace oblong::detail {
namespace {

// Remembered, since every call needs it and only the driver knows it.
int float_over_double(int device) {
  thread_local int known_device = -1;
  thread_local int ratio = 0;
  if (device != known_device) {
    ratio = GpuModel{}.float_over_double;
    succeeds(cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, device));
    known_device = device;
  }
  return ratio;
}

}  // namespace

// From Kokkos's copy of the properties, by which it accepts or refuses a launch.
Device device_of(const Kokkos::Cuda& space) {
  const cudaDeviceProp& gpu = space.cuda_device_prop();
  const GpuModel model{gpu.name, 10 * gpu.major + gpu.minor,
                       float_over_double(space.cuda_device())};
  Device device{gpu.name, capabilities_of(model, built_for<Kokkos::Cuda>()),
                gpu.multiProcessorCount};
  device.limits = {
      gpu.maxThreadsPerBlock,          static_cast<int>(gpu.sharedMemPerBlock),
      gpu.maxThreadsPerMultiProcessor, static_cast<int>(gpu.sharedMemPerMultiprocessor),
      gpu.maxBlocksPerMultiProcessor,  deep_scratch_limit(space)};
  return device;
}

}  // namespace oblong::detail

#endif
