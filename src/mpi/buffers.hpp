// The memory that an MPI call's message lies in.
#pragma once

#include <new>
#include <oblong/mpi.hpp>
#include <optional>

#include "mpi/blocks.hpp"
#include "problem/refuse.hpp"
#include "runtime/pooled_buffer.hpp"

namespace oblong::detail {

/// What differs between execution spaces.
template <class Space>
struct MessageMemory {
  using Device = typename Space::memory_space;
  static int select_device(const Space& /*space*/) { return 0; }
};

#ifdef KOKKOS_ENABLE_CUDA
template <>
struct MessageMemory<Kokkos::Cuda> {
  /// Kokkos may take its memory from a stream-ordered pool, which some MPIs cannot share.
  struct Device {
    static void* allocate(const char* /*label*/, std::size_t bytes) {
      void* data = nullptr;
      if (cudaMalloc(&data, bytes) == cudaSuccess) return data;
      cudaGetLastError();  // reported as an oblong::Error, so it must not surface again in Kokkos
      throw std::bad_alloc();
    }
    static void deallocate(const char* /*label*/, void* data, std::size_t /*bytes*/) {
      cudaFree(data);
    }
  };

  static int select_device(const Kokkos::Cuda& space) {
    cudaSetDevice(space.cuda_device());
    return space.cuda_device();
  }
};
#endif

/// Host memory that the execution space reaches too.
#if KOKKOS_VERSION >= 40000
template <class Space>
using SharedWithHost =
    std::conditional_t<is_host<Space>, Kokkos::HostSpace, Kokkos::SharedHostPinnedSpace>;
#else
template <class Space>
using SharedWithHost = Kokkos::HostSpace;
#endif

template <class Space>
class MessageBuffers {
 public:
  /// \throws oblong::Error if no kernel can be launched on them.
  MessageBuffers(const Space& space, const Call& call) {
    if (is_captured(space)) refuse(call, "an MPI call cannot be captured");
    const bool direct = is_host<Space> || mpi::is_gpu_aware();
    product = host_.emplace().data();
    if (product == nullptr) refuse(call, "no host memory for the message");
    failures = static_cast<char*>(product) + most_message_bytes;
    message = product;
    if constexpr (!is_host<Space>) {
      product = device_.emplace(MessageMemory<Space>::select_device(space)).data();
      if (product == nullptr) refuse(call, "no device memory for the message");
    }
    if (direct) message = product;
  }

  /// As in MessageJob.
  void *product, *message, *failures;

 private:
  static constexpr std::size_t widest_sum = sizeof(std::complex<long double>);
  std::optional<PooledBuffer<SharedWithHost<Space>, most_message_bytes + widest_sum>> host_;
  std::optional<PooledBuffer<typename MessageMemory<Space>::Device, most_message_bytes>> device_;
};

}  // namespace oblong::detail
