// Memory for one call's partial sums, from a pool that Kokkos::finalize releases.
#pragma once

#include <cstddef>
#include <oblong/options.hpp>

#include "arch/kokkos.hpp"
#include "runtime/pooled_buffer.hpp"

namespace oblong::detail {

/// Valid for the work that is queued on the space during its lifetime. `bytes` is at most
/// max_workspace_bytes.
template <class Space>
class Workspace {
 public:
  Workspace(const Space& space, std::size_t /*bytes*/) : space_(space) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    // The next call may be on another instance.
    if (launches_return_early<Space> && data() != nullptr) space_.fence();
  }

  /// Null if there was no memory.
  [[nodiscard]] void* data() const { return buffer_.data(); }

 private:
  const Space& space_;
  PooledBuffer<typename Space::memory_space, max_workspace_bytes> buffer_;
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
