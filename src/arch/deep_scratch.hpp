// Team scratch up to the GPU's own limit, 227 KiB on an H100, through Kokkos::parallel_for.
//
// Kokkos before 5.2 refuses more than 48 KiB. For a wrapper type of oblong's, this file specialises
// the class that launches a parallel_for. No other kernel changes, and labels and Kokkos Tools work
// as usual. It leans on names in Kokkos::Impl, so it serves only versions that it was tested with.
#pragma once

#include "arch/devices.hpp"
#include "arch/kokkos.hpp"

#ifdef KOKKOS_ENABLE_CUDA

#include <atomic>

// A tuning tool would ask the launch class for more than this one has.
#if (KOKKOS_VERSION / 100 == 407 || KOKKOS_VERSION / 100 == 500) && !defined(KOKKOS_ENABLE_TUNING)
#define OBLONG_DEEPENS_SCRATCH
#endif

namespace oblong::detail {

using CudaTeam = Kokkos::TeamPolicy<Kokkos::Cuda>::member_type;

/// The most bytes that launch_deep_teams can give a team. With 0, the planner lists no such kernel.
inline int deep_scratch_limit([[maybe_unused]] const Kokkos::Cuda& space) {
#if defined(OBLONG_DEEPENS_SCRATCH)
  return static_cast<int>(space.cuda_device_prop().sharedMemPerBlockOptin);
#elif KOKKOS_VERSION >= 50200
  return Kokkos::TeamPolicy<Kokkos::Cuda>(space, 1, 1).scratch_size_max(0);
#else
  return 0;
#endif
}

/// A launch that overlaps the kernel before it may touch no memory until this returns.
__device__ __forceinline__ void wait_for_earlier_kernels() {
  asm volatile("griddepcontrol.wait;" ::: "memory");
}

/// Whether a kernel calls that itself, after the work that needs no memory.
template <class Kernel>
inline constexpr bool waits_by_itself = false;

/// Whether a kernel has `wants_pairs()`. If that is true, and its league even, the teams may be
/// launched in clusters of two. The kernel asks cluster_size() whether they were.
template <class Kernel>
inline constexpr bool can_pair_teams = false;

/// Whether the copy engine reads tensor maps that the kernel holds. They must stay where the launch
/// puts them, but Kokkos's entry point would copy an argument whose address is taken.
template <class Kernel>
inline constexpr bool has_tensor_maps = false;

template <class Driver, int Threads, int Teams>
__global__ __launch_bounds__(Threads,
                             Teams) void run_in_place(const __grid_constant__ Driver driver) {
  driver();
}

template <class Kernel>
struct DeepScratch {
  Kernel kernel;

  __device__ void operator()(const CudaTeam& team) const { kernel(team); }
};

/// As launch_teams, for a kernel that is compiled for Hopper. It may use no level-1 scratch, and no
/// reduction or scan of its team. Its launch also overlaps the end of the kernel before it.
template <class Kernel>
void launch_deep_teams(const char* label, const Kokkos::Cuda& space, int teams,
                       const Kernel& kernel) {
  launch_gpu_teams<Kernel>(label, space, teams, DeepScratch<Kernel>{kernel});
}

}  // namespace oblong::detail

#ifdef OBLONG_DEEPENS_SCRATCH
template <class Kernel, class... Properties>
class Kokkos::Impl::ParallelFor<oblong::detail::DeepScratch<Kernel>,
                                Kokkos::TeamPolicy<Properties...>, Kokkos::Cuda> {
 public:
  using Policy = TeamPolicy<Properties...>;
  static constexpr int bytes = oblong::detail::scratch_bytes<typename Kernel::SharedStorage>;

  struct Driver {
    Kernel kernel;

    __device__ void operator()() const {
      if constexpr (!oblong::detail::waits_by_itself<Kernel>)
        oblong::detail::wait_for_earlier_kernels();
      // The next launch may start now. Its teams would take the places that small ones leave, and
      // so be spread unevenly.
      if constexpr (Kernel::resources.deep)
        asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
      kernel(CudaTeamMember(kokkos_impl_cuda_shared_memory<void>(), 0, bytes, nullptr, 0,
                            static_cast<int>(blockIdx.x), static_cast<int>(gridDim.x)));
    }
  };

  ParallelFor(const oblong::detail::DeepScratch<Kernel>& functor, const Policy& policy)
      : driver_{functor.kernel}, policy_(policy) {}

  void execute() const {
    void (*entry)(Driver) = nullptr;
    if constexpr (oblong::detail::has_tensor_maps<Kernel>) {
      entry = oblong::detail::run_in_place<Driver, Kernel::threads, Kernel::resources.teams>;
    } else {
      entry = cuda_parallel_launch_local_memory<Driver, Kernel::threads, Kernel::resources.teams>;
    }
    const int device = policy_.space().cuda_device();
    KOKKOS_IMPL_CUDA_SAFE_CALL(cudaSetDevice(device));
    // Each device keeps its own limit for each kernel.
    static std::atomic<bool> raised[oblong::detail::most_gpus];
    std::atomic<bool>& done = raised[device % oblong::detail::most_gpus];
    if (!done) {
      KOKKOS_IMPL_CUDA_SAFE_CALL(
          cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
      done = true;
    }
    cudaLaunchConfig_t config{};
    config.gridDim = dim3(policy_.league_size());
    config.blockDim = dim3(1, Kernel::threads);
    config.dynamicSmemBytes = bytes;
    config.stream = policy_.space().cuda_stream();
    cudaLaunchAttribute attributes[2]{};
    config.attrs = attributes;
    // A graph would record this as a special edge, which not all that handles graphs knows.
    if (!oblong::detail::is_captured(policy_.space())) {
      cudaLaunchAttribute& early = attributes[config.numAttrs++];
      early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
      early.val.programmaticStreamSerializationAllowed = 1;
    }
    if constexpr (oblong::detail::can_pair_teams<Kernel>) {
      if (driver_.kernel.wants_pairs() && policy_.league_size() % 2 == 0) {
        cudaLaunchAttribute& pairs = attributes[config.numAttrs++];
        pairs.id = cudaLaunchAttributeClusterDimension;
        pairs.val.clusterDim = {2, 1, 1};
      }
    }
    KOKKOS_IMPL_CUDA_SAFE_CALL(cudaLaunchKernelEx(&config, entry, driver_));
  }

 private:
  Driver driver_;
  Policy policy_;
};
#endif

#endif
