#include "measure/gpus.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "measure/clock.hpp"
#include "measure/over_ranks.hpp"

namespace oblong::bench {
namespace {

// 0 where the choice is left to Kokkos.
int visible_gpus() {
  int count = 0;
#if defined(KOKKOS_ENABLE_CUDA)
  if (cudaGetDeviceCount(&count) != cudaSuccess) return 0;
#elif defined(KOKKOS_ENABLE_HIP)
  if (hipGetDeviceCount(&count) != hipSuccess) return 0;
#endif
  return count;
}

// A launcher may show each rank one GPU, all as number 0, so numbers do not tell them apart.
std::string gpu_address([[maybe_unused]] int rank) {
#if defined(KOKKOS_ENABLE_CUDA)
  const cudaUUID_t uuid = Space().cuda_device_prop().uuid;
  return {uuid.bytes, sizeof uuid.bytes};
#elif defined(KOKKOS_ENABLE_HIP)
  std::array<char, 32> bus{};
  const bool known = hipDeviceGetPCIBusId(bus.data(), 32, Space().hip_device()) == hipSuccess;
  return known ? bus.data() : std::to_string(rank);
#else
  return on_host ? "" : std::to_string(rank);
#endif
}

}  // namespace

void bind_gpu(const Ranks& ranks, std::vector<std::string>& kokkos_arguments) {
  if (ranks.count() == 1) return;
  for (const char* name : {"KOKKOS_DEVICE_ID", "KOKKOS_MAP_DEVICE_ID_BY", "KOKKOS_VISIBLE_DEVICES"})
    if (std::getenv(name) != nullptr) return;
  for (const std::string& argument : kokkos_arguments)
    if (argument.rfind("--", 0) == 0 && argument.find("-device") != std::string::npos) return;
  const int gpus = visible_gpus();
  if (gpus == 0) return;
  kokkos_arguments.push_back("--kokkos-device-id=" +
                             std::to_string(gpu_of(ranks.rank(), ranks.hosts(), gpus)));
}

int count_sharers(const Ranks& ranks) {
  const std::string own = ranks.hosts()[ranks.rank()] + ' ' + gpu_address(ranks.rank());
  const std::vector<std::string> all = ranks.gather(own);
  return static_cast<int>(std::count(all.begin(), all.end(), own));
}

}  // namespace oblong::bench
