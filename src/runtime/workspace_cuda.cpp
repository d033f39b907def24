#include "runtime/workspace.hpp"

#ifdef KOKKOS_ENABLE_CUDA

#include <cstdint>
#include <limits>
#include <map>

#include "arch/devices.hpp"
#include "arch/finalize.hpp"

namespace oblong::detail {
namespace {

// A pool of our own for each device, so that the application's pool keeps its settings.
class Pools {
 public:
  // Never destroyed: a static Kokkos::ScopeGuard runs the hook after later statics are gone.
  static Pools& get() {
    static Pools& pools = *new Pools;
    return pools;
  }

  cudaError_t allocate(void*& data, std::size_t bytes, int device, cudaStream_t stream) {
    // Ours are gone by then, and nothing would destroy a new one.
    if (is_finalizing()) return cudaMallocAsync(&data, bytes, stream);
    std::unique_lock lock(mutex_);
    cudaMemPool_t& pool = pools_[device];
    const cudaError_t status = pool == nullptr ? create(pool, device) : cudaSuccess;
    lock.unlock();
    return status == cudaSuccess ? cudaMallocFromPoolAsync(&data, bytes, pool, stream) : status;
  }

 private:
  Pools() {
    at_finalize([] { get().clear(); });
  }

  static cudaError_t create(cudaMemPool_t& pool, int device) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    if (const cudaError_t status = cudaMemPoolCreate(&pool, &properties); status != cudaSuccess) {
      pool = nullptr;
      return status;
    }
    // Keep memory across fences, and never make one stream wait for another's buffer.
    auto keep_bytes = std::numeric_limits<std::uint64_t>::max();
    int allow_waits = 0;
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_bytes);
    cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowInternalDependencies, &allow_waits);
    return cudaSuccess;
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    for (const auto& entry : pools_) {
      if (entry.second != nullptr) cudaMemPoolDestroy(entry.second);
    }
    pools_.clear();
  }

  std::mutex mutex_;
  std::map<int, cudaMemPool_t> pools_;
};

}  // namespace

Workspace<Kokkos::Cuda>::Workspace(const Kokkos::Cuda& space, std::size_t bytes, Use /*use*/)
    : stream_(space.cuda_stream()),
      bytes_(bytes),
      status_(Pools::get().allocate(data_, bytes, space.cuda_device(), stream_)) {
  if (!succeeds(status_)) data_ = nullptr;
}

Workspace<Kokkos::Cuda>::~Workspace() {
  if (data_ != nullptr) cudaFreeAsync(data_, stream_);
}

std::string Workspace<Kokkos::Cuda>::shortage() const {
  const std::string wanted = std::to_string(bytes_) + " bytes of workspace";
  if (status_ == cudaErrorMemoryAllocation)
    return "no memory for " + wanted + ", for which CUDA's pool reserves 32 MiB";
  return "CUDA's memory pools gave no " + wanted + " (" + cudaGetErrorString(status_) +
         "); pass your own in Options";
}

}  // namespace oblong::detail

#endif
