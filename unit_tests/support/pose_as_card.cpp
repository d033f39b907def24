// With OBLONG_TEST_CARD=A100, tells Kokkos as it starts that the GPU has that card's name and
// limits. Kokkos accepts or refuses a launch by them, and oblong plans by them. The instructions
// and the speed remain those of the real GPU.
#include <Kokkos_Core.hpp>

#ifdef KOKKOS_ENABLE_CUDA

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "support/cards.hpp"

namespace oblong::test {
namespace {

constexpr const char* variable = "OBLONG_TEST_CARD";

void pose(int /*sequence*/, std::uint64_t /*version*/, std::uint32_t /*count*/,
          Kokkos_Profiling_KokkosPDeviceInfo* /*devices*/) {
  Kokkos::Tools::Experimental::set_init_callback(nullptr);
  for (const Card& card : cards) {
    if (card.capability == 0 || std::string_view(card.key) != std::getenv(variable)) continue;
    auto& gpu = const_cast<cudaDeviceProp&>(Kokkos::Cuda().cuda_device_prop());
    std::snprintf(gpu.name, sizeof gpu.name, "as %s", card.name);
    gpu.major = card.capability / 10;
    gpu.minor = card.capability % 10;
    gpu.multiProcessorCount = card.multiprocessors;
    gpu.sharedMemPerMultiprocessor = card.scratch_kib * 1024;
    gpu.sharedMemPerBlockOptin = (card.scratch_kib - (card.capability < 80 ? 0 : 1)) * 1024;
    gpu.maxThreadsPerMultiProcessor = card.threads;
    gpu.maxBlocksPerMultiProcessor = card.teams;
    return;
  }
  Kokkos::abort("OBLONG_TEST_CARD names no NVIDIA card of unit_tests/support/cards.hpp");
}

[[maybe_unused]] const bool is_listening = [] {
  if (std::getenv(variable) != nullptr) Kokkos::Tools::Experimental::set_init_callback(pose);
  return true;
}();

}  // namespace
}  // namespace oblong::test

#endif
