// The message of a rank that cannot launch the kernel that would write it.
#pragma once

#include <complex>
#include <exception>
#include <optional>
#include <vector>

#include "mpi/buffers.hpp"

namespace oblong::detail {

/// Zeros, but for a count of one failure. It lies in the same kind of memory as the other ranks'
/// messages, since an MPI may choose its algorithm by that. Only if the GPU takes no copy does a
/// direct one stay on the host.
template <class Space>
class FailureMessage {
 public:
  /// `instance` is null if Kokkos is not running.
  FailureMessage(const Space* instance, const Call& call, const MessageBlock& block,
                 const MessageKernels<Space>& kernels)
      : bytes_(message_bytes(call, block)), host_(bytes_ / sizeof(Widest) + 1) {
    kernels.count_one(reinterpret_cast<char*>(host_.data()) + block.failures() * call.sum_bytes);
    if constexpr (!is_host<Space>) {
      try {
        on_device_ = bytes_ >= least_direct_bytes() && copy_to_device(instance);
      } catch (const std::exception&) {
        // The rank has an error to report already, and must still take part.
      }
    }
  }

  [[nodiscard]] void* data() { return on_device_ ? device_->data() : host_.data(); }

 private:
  using Widest = std::complex<long double>;

  template <class Gpu>
  bool copy_to_device(const Gpu* space) {
    if (space == nullptr || !device_.emplace(*space, Use::message, most_message_bytes).data())
      return false;
    using OnHost = Kokkos::View<const char*, Kokkos::HostSpace>;
    Kokkos::deep_copy(*space, Kokkos::View<char*, Gpu>(static_cast<char*>(device_->data()), bytes_),
                      OnHost(reinterpret_cast<const char*>(host_.data()), bytes_));
    space->fence();
    return true;
  }

#ifdef KOKKOS_ENABLE_CUDA
  // Without Kokkos, which may not be running, and beside the instance, which may be captured.
  bool copy_to_device(const Kokkos::Cuda* space) {
    int gpu = 0;
    cudaStream_t stream = nullptr;
    if (space != nullptr) cudaSetDevice(space->cuda_device());
    if (!succeeds(cudaGetDevice(&gpu)) ||
        device_.emplace(gpu, Use::message, most_message_bytes).data() == nullptr ||
        !succeeds(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)))
      return false;
    const bool copied = succeeds(cudaMemcpyAsync(device_->data(), host_.data(), bytes_,
                                                 cudaMemcpyHostToDevice, stream)) &&
                        succeeds(cudaStreamSynchronize(stream));
    cudaStreamDestroy(stream);
    return copied;
  }
#endif

  std::size_t bytes_;
  std::vector<Widest> host_;
  std::optional<PooledBuffer> device_;
  bool on_device_ = false;
};

}  // namespace oblong::detail
