// What keeps a call out of the way of the program's other GPUs and threads.
#pragma once

#include <Kokkos_Core.hpp>
#include <optional>

namespace oblong::detail {

/// Whether launches are being recorded into a graph instead of run.
template <class Space>
bool is_captured(const Space& /*space*/) {
  return false;
}

/// Held for as long as a call talks to the driver. A null `space` leaves the device as it is.
template <class Space>
class DriverScope {
 public:
  explicit DriverScope(const Space* /*space*/) {}
};

/// The number of the GPU that holds `memory`, if that is another, which the space cannot reach.
/// Only CUDA is asked. Needs a DriverScope.
template <class Space>
std::optional<int> foreign_gpu(const Space& /*space*/, const void* /*memory*/) {
  return {};
}

/// Whether `memory` is the host's own, and the space's kernels cannot reach that.
template <class Space>
bool is_beyond_gpu(const Space& /*space*/, const void* /*memory*/) {
  return false;
}

#ifdef KOKKOS_ENABLE_CUDA

/// A failure that is handled here must not surface again in Kokkos.
inline bool succeeds(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
  return status == cudaSuccess;
}

/// A process that sees one GPU is spared the questions about others, which every call would pay.
inline bool sees_several_gpus() {
  static const bool several = [] {
    int count = 0;
    return succeeds(cudaGetDeviceCount(&count)) && count > 1;
  }();
  return several;
}

inline bool is_captured(const Kokkos::Cuda& space) {
  auto capture = cudaStreamCaptureStatusNone;
  cudaStreamIsCapturing(space.cuda_stream(), &capture);
  return capture != cudaStreamCaptureStatusNone;
}

/// While any thread captures in the global mode, CUDA forbids all others to allocate or to wait for
/// a stream, and spoils the capture if they try. A thread in the relaxed mode is exempt.
template <>
class DriverScope<Kokkos::Cuda> {
 public:
  explicit DriverScope(const Kokkos::Cuda* space) {
    cudaThreadExchangeStreamCaptureMode(&mode_);
    // As a launch would. A new thread's first query would otherwise open a context on GPU 0.
    if (space != nullptr && sees_several_gpus()) cudaSetDevice(space->cuda_device());
  }
  DriverScope(const DriverScope&) = delete;
  DriverScope& operator=(const DriverScope&) = delete;
  ~DriverScope() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

/// Memory that the program has opened to `device` as a peer is not foreign.
inline std::optional<int> foreign_gpu(int device, const void* memory) {
  cudaPointerAttributes place{};
  if (!succeeds(cudaPointerGetAttributes(&place, memory)) || place.type != cudaMemoryTypeDevice ||
      place.device == device)
    return {};
  int peers = 0;
  succeeds(cudaDeviceCanAccessPeer(&peers, device, place.device));
  if (peers != 0 && place.devicePointer != nullptr) return {};
  return place.device;
}

inline std::optional<int> foreign_gpu(const Kokkos::Cuda& space, const void* memory) {
  if (!sees_several_gpus()) return {};
  return foreign_gpu(space.cuda_device(), memory);
}

inline bool is_beyond_gpu(const Kokkos::Cuda& space, const void* memory) {
  cudaPointerAttributes place{};
  succeeds(cudaPointerGetAttributes(&place, memory));
  return place.type == cudaMemoryTypeUnregistered &&
         space.cuda_device_prop().pageableMemoryAccess == 0;
}

#endif

}  // namespace oblong::detail
