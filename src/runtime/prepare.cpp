#include "runtime/prepare.hpp"

#ifdef KOKKOS_ENABLE_CUDA

#include <atomic>
#include <mutex>
#include <vector>

#include "arch/scalars.hpp"
#include "problem/refuse.hpp"
#include "runtime/device.hpp"
#include "runtime/launch.hpp"
#include "runtime/workspace.hpp"

namespace oblong::detail {
namespace {

// Runs 1 x 1 products of a zero, which the first launch writes. The deep ones are split into few
// slices and into many.
template <class Scalar>
void launch_each_kernel(const Kokkos::Cuda& space, void* memory) {
  auto* scalars = static_cast<Scalar*>(memory);
  const auto run = [&](Index k, const Plan& plan) {
    const Input<Scalar> zeros{scalars, 0, 0, 0};
    const Problem<Scalar> problem{{1, 1, k, 1}, zeros, zeros, {scalars + 1, 0, 1, 0}, 1, 0};
    launch(space, problem, plan, scalars + 4);
  };
  launch(space, Problem<Scalar>{{1, 2, 0, 1}, {}, {}, {scalars, 0, 1, 0}, 0, 0}, {Variant::scale},
         nullptr);
  for (const bool tensor_cores : {false, true}) {
    for (const Plan& plan :
         all_plans({{1, 1, 1, 1}, kind_of<Scalar>, tensor_cores}, device_of(space))) {
      if (!plan.swapped) run(1, plan);
    }
  }
  constexpr Index deep = 4096;
  const std::vector<Plan> plans =
      all_plans({{1, 1, deep, 1}, kind_of<Scalar>, false}, {"", Hardware::gpu, 128});
  run(deep, plans.at(1));
  run(deep, plans.back());
}

void launch_all_kernels(const Kokkos::Cuda& space, const Call& call) {
  auto capture = cudaStreamCaptureStatusNone;
  cudaStreamIsCapturing(space.cuda_stream(), &capture);
  if (capture != cudaStreamCaptureStatusNone) {
    refuse(call, "the first call on a device cannot be captured; make one before the capture");
  }
  // Not from the pool, so that a GPU without one can be prepared too.
  Kokkos::View<char*, Kokkos::CudaSpace> memory;
  try {
    memory = decltype(memory)(
        Kokkos::view_alloc(space, Kokkos::WithoutInitializing, "oblong::prepare"), 1 << 12);
  } catch (const std::exception&) {
    refuse(call, "no memory for the workspace of the first call on this device");
  }
  const Workspace<Kokkos::Cuda> makes_the_pool(space, 1);
  Kokkos::Profiling::pushRegion("oblong::prepare");
#define OBLONG_LAUNCH(space, Scalar) launch_each_kernel<Scalar>(space, memory.data());
  OBLONG_FOR_EACH_SCALAR(OBLONG_LAUNCH, space)
  space.fence("oblong::prepare");
  Kokkos::Profiling::popRegion();
}

}  // namespace

void prepare(const Kokkos::Cuda& space, const Call& call) {
  constexpr int most_devices = 256;
  static std::atomic<bool> prepared[most_devices];
  static std::mutex mutex;
  std::atomic<bool>& done = prepared[space.cuda_device() % most_devices];
  if (done) return;
  // Not std::call_once, which on some systems hangs after an exception.
  const std::lock_guard lock(mutex);
  if (!done) launch_all_kernels(space, call);
  done = true;
}

}  // namespace oblong::detail

#endif
