#include "runtime/workspace.hpp"

#ifdef KOKKOS_ENABLE_CUDA

#include <cstdint>
#include <limits>
#include <map>

namespace oblong::detail {
namespace {

// A pool of our own for each device, so that the application's pool keeps its settings.
class Pools {
 public:
  // Null if the pool cannot be made.
  cudaMemPool_t on_device(int device) {
    const std::lock_guard lock(mutex_);
    const auto found = pools_.find(device);
    if (found != pools_.end()) return found->second;
    const cudaMemPool_t pool = create(device);
    if (pool == nullptr) return nullptr;
    if (pools_.empty()) at_finalize([this] { clear(); });
    return pools_[device] = pool;
  }

 private:
  static cudaMemPool_t create(int device) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    cudaMemPool_t pool = nullptr;
    if (cudaMemPoolCreate(&pool, &properties) != cudaSuccess) return nullptr;
    // Keep memory across fences, and never make one stream wait for another's buffer.
    auto keep_bytes = std::numeric_limits<std::uint64_t>::max();
    int allow_waits = 0;
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_bytes);
    cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowInternalDependencies, &allow_waits);
    return pool;
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    for (const auto& entry : pools_) cudaMemPoolDestroy(entry.second);
    pools_.clear();
  }

  std::mutex mutex_;
  std::map<int, cudaMemPool_t> pools_;
};

}  // namespace

Workspace<Kokkos::Cuda>::Workspace(const Kokkos::Cuda& space, std::size_t bytes)
    : stream_(space.cuda_stream()) {
  // Never destroyed: a static Kokkos::ScopeGuard runs the hook after later statics are gone.
  static Pools& pools = *new Pools;
  const cudaMemPool_t pool = pools.on_device(space.cuda_device());
  if (pool == nullptr || cudaMallocFromPoolAsync(&data_, bytes, pool, stream_) != cudaSuccess) {
    data_ = nullptr;
    cudaGetLastError();  // reported as an oblong::Error, so it must not surface again in Kokkos
  }
}

Workspace<Kokkos::Cuda>::~Workspace() {
  if (data_ != nullptr) cudaFreeAsync(data_, stream_);
}

bool can_reach(const Kokkos::Cuda& space, const void* memory) {
  cudaPointerAttributes attributes{};
  cudaPointerGetAttributes(&attributes, memory);
  if (attributes.type != cudaMemoryTypeUnregistered) return true;
  return space.cuda_device_prop().pageableMemoryAccess != 0;
}

}  // namespace oblong::detail

#endif
