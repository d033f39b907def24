// Memory for one call's partial sums or host scratch, from a pool that Kokkos::finalize releases.
#pragma once

#include <algorithm>
#include <cstddef>
#include <oblong/options.hpp>
#include <string>

#include "arch/kokkos.hpp"
#include "runtime/pooled_buffer.hpp"

namespace oblong::detail {

/// Valid for the work that is queued on the space during its lifetime. On a GPU at least
/// max_workspace_bytes is taken, so that only a plan with a budget ever has it replaced.
template <class Space>
class Workspace {
 public:
  Workspace(const Space& space, std::size_t bytes, Use use = Use::workspace)
      : space_(space),
        use_(use),
        bytes_(is_host<Space> ? bytes : std::max(bytes, max_workspace_bytes)),
        buffer_(space, use, bytes_) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    // The next call may be on another instance.
    if (launches_return_early<Space> && data() != nullptr) space_.fence();
  }

  /// Null if there was no memory.
  [[nodiscard]] void* data() const { return buffer_.data(); }
  /// The cause to give then.
  [[nodiscard]] std::string shortage() const {
    return "no memory for " + std::to_string(bytes_) +
           (use_ == Use::scratch ? " bytes of scratch" : " bytes of workspace");
  }

 private:
  const Space& space_;
  Use use_;
  std::size_t bytes_;
  PooledBuffer buffer_;
};

#ifdef KOKKOS_ENABLE_CUDA
/// Taken and returned in stream order, so nothing waits.
template <>
class Workspace<Kokkos::Cuda> {
 public:
  Workspace(const Kokkos::Cuda& space, std::size_t bytes, Use use = Use::workspace);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  [[nodiscard]] void* data() const { return data_; }
  [[nodiscard]] std::string shortage() const;

 private:
  cudaStream_t stream_;
  std::size_t bytes_;
  void* data_ = nullptr;
  cudaError_t status_;
};
#endif

}  // namespace oblong::detail
