// Hopper's copy engine on boxes of a strided tensor of 16-bit elements. Needs the sm_90a target.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <oblong/detail/problem.hpp>

#include "arch/deep_scratch.hpp"
#include "arch/hopper.hpp"

namespace oblong::detail {

/// A kernel that holds one must say so by `has_tensor_maps`.
class TensorMap {
 public:
  /// Boxes are squares of this side. In shared memory a row's eight units of 16 bytes are XORed
  /// with its number, and zeros stand for what lies beyond an edge.
  static constexpr int side = 64, box_bytes = side * side * 2;

  /// The first index is contiguous. Returns false unless the engine can read such a tensor.
  bool describe(const void* data, const Index (&extents)[3], const Index (&strides)[2]) {
    if (encoder() == nullptr || reinterpret_cast<std::uintptr_t>(data) % 16 != 0) return false;
    cuuint64_t sizes[3] = {static_cast<cuuint64_t>(extents[0])};
    cuuint64_t steps[2];
    for (int i = 0; i < 2; ++i) {
      sizes[i + 1] = extents[i + 1];
      steps[i] = extents[i + 1] == 1 ? 16 : 2 * strides[i];
      if (steps[i] == 0 || steps[i] % 16 != 0) return false;
    }
    const cuuint32_t box[] = {side, side, 1};
    const cuuint32_t every[] = {1, 1, 1};
    return encoder()(&map_, CU_TENSOR_MAP_DATA_TYPE_UINT16, 3, const_cast<void*>(data), sizes,
                     steps, box, every, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                     CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
                     CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
  }

  /// Of the box that starts at these indices. The barrier must expect its bytes. With `to_pair`, it
  /// goes to the same place in both teams of a pair.
  OBLONG_DEVICE void start_copy(std::uint32_t to, int x, int y, int z, PhaseBarrier& done,
                                bool to_pair) const {
    if (to_pair) {
      asm volatile(
          "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
          ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(to),
          "l"(&map_), "r"(x), "r"(y), "r"(z), "r"(shared_address(&done)), "h"(std::uint16_t{3})
          : "memory");
    } else {
      asm volatile(
          "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
          "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(to),
          "l"(&map_), "r"(x), "r"(y), "r"(z), "r"(shared_address(&done))
          : "memory");
    }
  }

 private:
  using Encoder = decltype(&cuTensorMapEncodeTiled);

  /// Through the runtime, so that the library need not link the driver.
  static Encoder encoder() {
    static const Encoder found = [] {
      void* address = nullptr;
#if defined(OBLONG_DEEPENS_SCRATCH) && CUDART_VERSION >= 12050
      succeeds(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &address, 12000,
                                                cudaEnableDefault));
#elif defined(OBLONG_DEEPENS_SCRATCH)
      succeeds(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &address, cudaEnableDefault));
#endif
      return reinterpret_cast<Encoder>(address);
    }();
    return found;
  }

  CUtensorMap map_{};
};

}  // namespace oblong::detail
