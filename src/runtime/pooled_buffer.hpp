// Memory that is kept from call to call until Kokkos::finalize, since making or freeing a View
// would fence.
#pragma once

#include <cstddef>
#include <exception>
#include <map>
#include <mutex>
#include <vector>

#include "arch/kokkos.hpp"

namespace oblong::detail {

/// A pool never holds more buffers than were in use at one time. All have one size, since freeing
/// one to grow it would fence; on a host only the pages in use cost memory.
template <class Memory, std::size_t Bytes>
class PooledBuffer {
 public:
  /// `device` keeps apart the buffers of a memory space that spans several.
  explicit PooledBuffer(int device = 0) : device_(device), data_(pool().take(device)) {
    try {
      if (data_ == nullptr) data_ = Memory().allocate(label, Bytes);
    } catch (const std::exception&) {
      data_ = nullptr;
    }
  }
  PooledBuffer(const PooledBuffer&) = delete;
  PooledBuffer& operator=(const PooledBuffer&) = delete;
  /// No queued work may still use it.
  ~PooledBuffer() {
    if (data_ != nullptr) pool().give_back(device_, data_);
  }

  /// Null if there was no memory.
  [[nodiscard]] void* data() const { return data_; }

 private:
  static constexpr const char* label = "oblong::workspace";

  class Pool {
   public:
    void* take(int device) {
      const std::lock_guard lock(mutex_);
      if (idle_.empty()) at_finalize([this] { clear(); });
      std::vector<void*>& buffers = idle_[device];
      if (buffers.empty()) return nullptr;
      void* buffer = buffers.back();
      buffers.pop_back();
      return buffer;
    }
    void give_back(int device, void* buffer) {
      const std::lock_guard lock(mutex_);
      idle_[device].push_back(buffer);
    }

   private:
    void clear() {
      const std::lock_guard lock(mutex_);
      for (const auto& entry : idle_) {
        for (void* buffer : entry.second) Memory().deallocate(label, buffer, Bytes);
      }
      idle_.clear();
    }

    std::mutex mutex_;
    std::map<int, std::vector<void*>> idle_;
  };

  // Never destroyed: a static Kokkos::ScopeGuard runs the hook after later statics are gone.
  static Pool& pool() {
    static Pool& pool = *new Pool;
    return pool;
  }

  int device_;
  void* data_;
};

}  // namespace oblong::detail
