// Memory for one call's partial sums. It comes from a pool that Kokkos::finalize releases, since
// making or freeing a View would fence.
#pragma once

#include <cstddef>
#include <exception>
#include <mutex>
#include <oblong/options.hpp>
#include <vector>

#include "arch/kokkos.hpp"

namespace oblong::detail {

/// Valid for the work that is queued on the space during its lifetime. `bytes` is at most
/// max_workspace_bytes.
template <class Space>
class Workspace {
 public:
  Workspace(const Space& space, std::size_t /*bytes*/) : space_(space), data_(pool().take()) {
    try {
      if (data_ == nullptr) data_ = Memory().allocate(label, max_workspace_bytes);
    } catch (const std::exception&) {
      data_ = nullptr;
    }
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    if (data_ == nullptr) return;
    // The next call may be on another instance.
    if constexpr (launches_return_early<Space>) space_.fence();
    pool().give_back(data_);
  }

  /// Null if there was no memory.
  [[nodiscard]] void* data() const { return data_; }

 private:
  using Memory = typename Space::memory_space;
  static constexpr const char* label = "oblong::workspace";

  // Never holds more buffers than there were calls at one time. All have the largest size, since
  // freeing one to grow it would fence; on a host only the pages in use cost memory.
  class Pool {
   public:
    void* take() {
      const std::lock_guard lock(mutex_);
      if (!hooked_) at_finalize([this] { clear(); });
      hooked_ = true;
      if (idle_.empty()) return nullptr;
      void* buffer = idle_.back();
      idle_.pop_back();
      return buffer;
    }
    void give_back(void* buffer) {
      const std::lock_guard lock(mutex_);
      idle_.push_back(buffer);
    }

   private:
    void clear() {
      const std::lock_guard lock(mutex_);
      for (void* buffer : idle_) Memory().deallocate(label, buffer, max_workspace_bytes);
      idle_.clear();
      hooked_ = false;
    }

    std::mutex mutex_;
    std::vector<void*> idle_;
    bool hooked_ = false;
  };

  // Never destroyed: a static Kokkos::ScopeGuard runs the hook after later statics are gone.
  static Pool& pool() {
    static Pool& pool = *new Pool;
    return pool;
  }

  const Space& space_;
  void* data_;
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

/// Whether a kernel on the device can write there.
bool can_reach(const Kokkos::Cuda& space, const void* memory);
#endif

/// Other spaces cannot tell.
template <class Space>
bool can_reach(const Space& /*space*/, const void* /*memory*/) {
  return true;
}

}  // namespace oblong::detail
