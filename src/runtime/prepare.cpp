#include "runtime/prepare.hpp"

#ifdef KOKKOS_ENABLE_CUDA

#include <atomic>
#include <mutex>
#include <string>

#include "arch/devices.hpp"
#include "arch/scalars.hpp"
#include "problem/refuse.hpp"
#include "runtime/each_kernel.hpp"
#include "runtime/workspace.hpp"

namespace oblong::detail {
namespace {

void launch_all_kernels(const Kokkos::Cuda& space, const Call& call) {
  if (is_captured(space)) {
    refuse(call, "the first call on a device cannot be captured; make one before the capture");
  }
  const Workspace<Kokkos::Cuda> makes_the_pool(space, 1);
  Kokkos::Profiling::pushRegion("oblong::prepare");
  try {
#define OBLONG_LAUNCH(space, Scalar) launch_each_kernel<Scalar>(space);
    OBLONG_FOR_EACH_SCALAR(OBLONG_LAUNCH, space)
  } catch (const std::exception& error) {
    Kokkos::Profiling::popRegion();
    refuse(call, std::string("the first call on this device failed: ") + error.what());
  }
  Kokkos::Profiling::popRegion();
}

}  // namespace

void prepare(const Kokkos::Cuda& space, const Call& call) {
  static std::atomic<bool> prepared[most_gpus];
  static std::mutex mutex;
  std::atomic<bool>& done = prepared[space.cuda_device() % most_gpus];
  if (done) return;
  // Not std::call_once, which on some systems hangs after an exception.
  const std::lock_guard lock(mutex);
  if (!done) launch_all_kernels(space, call);
  done = true;
}

}  // namespace oblong::detail

#endif
