// Memory for one call's partial sums. It comes from a pool that Kokkos::finalize releases, since
// making or freeing a View would fence.
#pragma once

#include <cstddef>
#include <exception>
#include <mutex>
#include <vector>

#include "arch/kokkos.hpp"

namespace oblong::detail {

/// Valid for the work that is queued on the space during its lifetime.
template <class Space>
class Workspace {
 public:
  Workspace(const Space& space, std::size_t bytes) : space_(space), buffer_(pool().take()) {
    if (buffer_.bytes >= bytes) return;
    release(buffer_);
    try {
      buffer_ = {Memory().allocate(label, bytes), bytes};
    } catch (const std::exception&) {
      buffer_ = {};
    }
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    if (buffer_.data == nullptr) return;
    // The next call may be on another instance. On a host the work is already done.
    space_.fence();
    pool().give_back(buffer_);
  }

  /// Null if there was no memory.
  [[nodiscard]] void* data() const { return buffer_.data; }

 private:
  using Memory = typename Space::memory_space;
  static constexpr const char* label = "oblong::workspace";

  struct Buffer {
    void* data = nullptr;
    std::size_t bytes = 0;
  };

  static void release(const Buffer& buffer) {
    if (buffer.data != nullptr) Memory().deallocate(label, buffer.data, buffer.bytes);
  }

  // Never holds more buffers than there were calls at one time.
  class Pool {
   public:
    Buffer take() {
      const std::lock_guard lock(mutex_);
      if (!hooked_) Kokkos::push_finalize_hook([this] { clear(); });
      hooked_ = true;
      if (idle_.empty()) return {};
      const Buffer buffer = idle_.back();
      idle_.pop_back();
      return buffer;
    }
    void give_back(const Buffer& buffer) {
      const std::lock_guard lock(mutex_);
      idle_.push_back(buffer);
    }

   private:
    void clear() {
      const std::lock_guard lock(mutex_);
      for (const Buffer& buffer : idle_) release(buffer);
      idle_.clear();
      hooked_ = false;
    }

    std::mutex mutex_;
    std::vector<Buffer> idle_;
    bool hooked_ = false;
  };

  // Never destroyed: a static Kokkos::ScopeGuard runs the hook after later statics are gone.
  static Pool& pool() {
    static Pool& pool = *new Pool;
    return pool;
  }

  const Space& space_;
  Buffer buffer_;
};

#ifdef KOKKOS_ENABLE_CUDA
/// Taken and returned in stream order, so nothing waits.
template <>
class Workspace<Kokkos::Cuda> {
 public:
  Workspace(const Kokkos::Cuda& space, std::size_t bytes);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// Null if there was no memory.
  [[nodiscard]] void* data() const { return data_; }

 private:
  cudaStream_t stream_;
  void* data_ = nullptr;
};
#endif

}  // namespace oblong::detail
