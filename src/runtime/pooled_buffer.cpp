#include "runtime/pooled_buffer.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <new>
#include <oblong/detail/launch.hpp>
#include <string>
#include <vector>

#include "arch/devices.hpp"
#include "arch/finalize.hpp"
#include "arch/spaces.hpp"

namespace oblong::detail {
namespace {

using Entry = PooledBuffer::Entry;
using Memory = std::shared_ptr<void>;

class Pool {
 public:
  // Never destroyed: a static Kokkos::ScopeGuard runs the hook after later statics are gone.
  static Pool& get() {
    static Pool& pool = *new Pool;
    return pool;
  }

  /// The smallest idle buffer that is large enough, or else a new one in place of the largest.
  Entry take(Use use, std::size_t device, std::size_t bytes,
             const std::function<Memory()>& allocate) {
    Entry entry = take_nearest(use, device, bytes);
    if (entry.memory != nullptr && entry.bytes >= bytes) return entry;
    entry = {use, device, bytes, nullptr};
    try {
      entry.memory = allocate();
    } catch (const std::exception&) {
      // The caller knows which call to name.
    }
    return entry;
  }

  void give_back(Entry entry) {
    const std::lock_guard lock(mutex_);
    if (entry.memory == nullptr || is_finalizing()) return;
    const auto is_larger = [&](const Entry& other) { return other.bytes > entry.bytes; };
    try {
      idle_.insert(std::find_if(idle_.begin(), idle_.end(), is_larger), std::move(entry));
    } catch (const std::bad_alloc&) {
      // It is freed instead of kept.
    }
  }

 private:
  Pool() {
    at_finalize([] {
      const std::lock_guard lock(get().mutex_);
      get().idle_.clear();
    });
  }

  Entry take_nearest(Use use, std::size_t device, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    auto nearest = idle_.end();
    for (auto entry = idle_.begin(); entry != idle_.end(); ++entry) {
      if (entry->use != use || entry->device != device) continue;
      nearest = entry;
      if (entry->bytes >= bytes) break;
    }
    if (nearest == idle_.end()) return {};
    Entry taken = std::move(*nearest);
    idle_.erase(nearest);
    return taken;
  }

  std::mutex mutex_;
  std::vector<Entry> idle_;  // by rising size
};

const char* label_of(Use use) {
  constexpr std::array labels{"oblong::workspace", "oblong::scratch", "oblong::prepare",
                              "oblong::mpi::message", "oblong::mpi::staged_message"};
  return labels.at(static_cast<std::size_t>(use));
}

// Not from Kokkos::HostSpace, which fences when it frees, and so hangs inside a host kernel.
Memory host_memory(const char* label, std::size_t bytes) {
  static constexpr std::align_val_t alignment{64};
  const auto space = Kokkos::Tools::make_space_handle(Kokkos::HostSpace::name());
  void* data = ::operator new(bytes, alignment);
  Kokkos::Profiling::allocateData(space, label, data, bytes);
  return {data, [=](void* freed) {
            Kokkos::Profiling::deallocateData(space, label, freed, bytes);
            ::operator delete(freed, alignment);
          }};
}

// Given the instance, Kokkos allocates on its device.
template <class MemorySpace, class Space>
Memory view_memory(const Space& space, const std::string& label, std::size_t bytes) {
  const auto view = std::make_shared<Kokkos::View<char*, Kokkos::Device<Space, MemorySpace>>>(
      Kokkos::view_alloc(space, Kokkos::WithoutInitializing, label), bytes);
  return {view, view->data()};
}

constexpr std::size_t the_host = SIZE_MAX;

template <class Space>
Entry take([[maybe_unused]] const Space& space, Use use, std::size_t bytes) {
  if constexpr (is_host<Space>) {
    return Pool::get().take(use, the_host, bytes,
                            [&] { return host_memory(label_of(use), bytes); });
#if KOKKOS_VERSION >= 40000
  } else {
    const int gpu = Kokkos::Tools::Experimental::DeviceTypeTraits<Space>::device_id(space);
    return Pool::get().take(use, gpu, bytes, [&] {
      return use == Use::staged_message
                 ? view_memory<Kokkos::SharedHostPinnedSpace>(space, label_of(use), bytes)
                 : view_memory<typename Space::memory_space>(space, label_of(use), bytes);
    });
#endif
  }
}

#ifdef KOKKOS_ENABLE_CUDA
// Kokkos may take a View from a stream-ordered pool, which some MPIs cannot share.
Entry take(int device, Use use, std::size_t bytes) {
  return Pool::get().take(use, device, bytes, [&]() -> Memory {
    const bool pinned = use == Use::staged_message;
    void* data = nullptr;
    if (!succeeds(pinned ? cudaMallocHost(&data, bytes) : cudaMalloc(&data, bytes))) return {};
    return {data, pinned ? cudaFreeHost : cudaFree};
  });
}

Entry take(const Kokkos::Cuda& space, Use use, std::size_t bytes) {
  const DriverScope<Kokkos::Cuda> scope(&space);
  return take(space.cuda_device(), use, bytes);
}
#endif

}  // namespace

template <class Space>
PooledBuffer::PooledBuffer(const Space& space, Use use, std::size_t bytes)
    : entry_(take(space, use, bytes)) {}

#ifdef KOKKOS_ENABLE_CUDA
PooledBuffer::PooledBuffer(int cuda_device, Use use, std::size_t bytes)
    : entry_(take(cuda_device, use, bytes)) {}
#endif

PooledBuffer::~PooledBuffer() { Pool::get().give_back(std::move(entry_)); }

#define OBLONG_INSTANTIATE_ON(Space) \
  template PooledBuffer::PooledBuffer(const Space&, Use, std::size_t);
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
