// team_gemm on Hopper's FP64 tensor cores: a warp sums 16 x 16 of C straight from the operands.
#pragma once

#include <oblong/detail/dmma.hpp>
#include <oblong/detail/in_kernel.hpp>

namespace oblong::detail {

/// Returns whether it took the product.
template <class Member, class Product>
KOKKOS_FORCEINLINE_FUNCTION bool multiply_on_tensor_cores(const Member& /*member*/,
                                                          const Product& /*product*/) {
  return false;
}

#ifdef KOKKOS_ENABLE_CUDA

using DoubleProduct = LocalProduct<double, double, double, double>;

/// Lane 4g + t takes two lines of both operands, and every fourth value of k from t on. The columns
/// are so ordered that four lanes store neighbours, along a row as down a column.
__device__ __forceinline__ void multiply_as_warp(const DoubleProduct& p, int row, int col,
                                                 int lane) {
  const int g = lane / 4;
  const int t = lane % 4;
  // Lines beyond the edge repeat the last; their sums are never stored.
  const double* rows[2];
  const double* cols[2];
  OBLONG_UNROLL
  for (int i = 0; i < 2; ++i) {
    rows[i] =
        p.a.data + lesser<Index>(row + g + 8 * i, p.m - 1) * p.a.line_stride + t * p.a.k_stride;
    cols[i] = p.b.data + lesser<Index>(col + g / 2 + g % 2 * 4 + 8 * i, p.n - 1) * p.b.line_stride +
              t * p.b.k_stride;
  }
  double sums[2][4] = {};
  OBLONG_NO_UNROLL
  for (int left = static_cast<int>(p.k); left > 0; left -= 16) {
    // All loads come before the products, so that their latencies overlap.
    double x[4][2];
    double y[4][2];
    OBLONG_UNROLL
    for (int i = 0; i < 8; ++i) {
      const int k = i / 2 * 4;
      x[i / 2][i % 2] = k + t < left ? rows[i % 2][k * p.a.k_stride] : 0;
      y[i / 2][i % 2] = k + t < left ? cols[i % 2][k * p.b.k_stride] : 0;
    }
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) {
      const int k = i / 2 * 2;
      dmma(sums[i % 2], {x[k][0], x[k][1], x[k + 1][0], x[k + 1][1]}, y[k][i % 2], y[k + 1][i % 2]);
    }
    OBLONG_UNROLL
    for (int i = 0; i < 2; ++i) {
      rows[i] += 16 * p.a.k_stride;
      cols[i] += 16 * p.b.k_stride;
    }
  }
  OBLONG_UNROLL
  for (int i = 0; i < 8; ++i)
    p.finish(row + g + i / 2 % 2 * 8, col + t + i % 2 * 4 + i / 4 * 8, sums[i / 4][i % 4]);
}

/// A CUDA team is a block, with its vector lanes along x. Only whole warps can take part.
KOKKOS_FORCEINLINE_FUNCTION bool multiply_on_tensor_cores(
    const Kokkos::TeamPolicy<Kokkos::Cuda>::member_type& /*member*/,
    [[maybe_unused]] const DoubleProduct& p) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
  const auto warps = static_cast<int>(blockDim.x * blockDim.y / 32);
  constexpr Index longest = Index{1} << 19;  // so that tiles are counted in 32 bits
  if (warps == 0 || blockDim.z != 1 || greater(greater(p.m, p.n), p.k) > longest) return false;
  const auto thread = static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x);
  const auto across = static_cast<int>(p.n + 15) / 16;
  const int tiles = thread / 32 < warps ? static_cast<int>(p.m + 15) / 16 * across : 0;
  OBLONG_NO_UNROLL
  for (int tile = thread / 32; tile < tiles; tile += warps)
    multiply_as_warp(p, tile / across * 16, tile % across * 16, thread % 32);
  return true;
#else
  return false;
#endif
}

#endif

}  // namespace oblong::detail
