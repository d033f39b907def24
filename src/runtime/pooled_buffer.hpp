// Memory that is kept from call to call until Kokkos::finalize, since making or freeing a View
// would fence.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <memory>

namespace oblong::detail {

/// Each use has buffers of its own. A `staged_message` is host memory that the space reaches too.
enum class Use { workspace, scratch, prepare, message, staged_message };

/// For each use and device, the pool never holds more buffers than were in use at one time. One
/// that is too small is replaced. That costs a host nothing but would fence a GPU, so there the
/// callers of a use all ask for one size.
class PooledBuffer {
 public:
  struct Entry {
    Use use;
    /// Tells the GPUs of a process apart, and from the host.
    std::size_t device;
    std::size_t bytes;
    std::shared_ptr<void> memory;
  };

  /// Compiled for every execution space.
  template <class Space>
  PooledBuffer(const Space& space, Use use, std::size_t bytes);
#ifdef KOKKOS_ENABLE_CUDA
  /// On that GPU, which is the current one. Kokkos need not be running.
  PooledBuffer(int cuda_device, Use use, std::size_t bytes);
#endif
  PooledBuffer(const PooledBuffer&) = delete;
  PooledBuffer& operator=(const PooledBuffer&) = delete;
  /// No queued work may still use it.
  ~PooledBuffer();

  /// Aligned to 64 bytes, or null if there was no memory.
  [[nodiscard]] void* data() const { return entry_.memory.get(); }

 private:
  Entry entry_;
};

}  // namespace oblong::detail
