// Describes an execution space to the planner.
#pragma once

#include <algorithm>

#include "arch/kokkos.hpp"
#include "arch/processor.hpp"
#include "plan/device.hpp"

namespace oblong::detail {

template <class Space>
Device device_of([[maybe_unused]] const Space& space) {
  if constexpr (is_host<Space>) {
    // NOLINTNEXTLINE(readability-static-accessed-through-instance): static in Kokkos 3 only
    const int threads = must_run_on_calling_thread(space) ? 1 : space.concurrency();
    return {Space::name(), capability::cpu, host_multiprocessors, widest_simd(), threads};
  } else {
    constexpr int threads_per_multiprocessor = 2048;  // typical; Kokkos gives only the product
    const int threads = static_cast<int>(space.concurrency());
    Device device{Space::name(), capability::gpu,
                  std::max(1, threads / threads_per_multiprocessor)};
    // On AMD's and Intel's GPUs, one team may have all of a multiprocessor's shared memory.
    device.limits.team_scratch_bytes = device.limits.scratch_bytes =
        static_cast<int>(Kokkos::TeamPolicy<Space>::scratch_size_max(0));
    return device;
  }
}

#ifdef KOKKOS_ENABLE_CUDA
Device device_of(const Kokkos::Cuda& space);
#endif

}  // namespace oblong::detail
