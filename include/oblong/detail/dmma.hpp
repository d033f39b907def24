// The FP64 tensor cores' instruction, which team_gemm needs in the caller's file too.
#pragma once

#ifdef __CUDACC__

namespace oblong::detail {

/// d (16 x 8) += a (16 x 8) * b (8 x 8), over a warp. Lane 4g + t holds rows g and g + 8 of a at
/// slots t and t + 4 of k, column g of b at the same slots, and columns 2t and 2t + 1 of d.
/// Needs compute capability 9.0.
__device__ __forceinline__ void dmma(double* d, const double (&a)[4], double b0, double b1) {
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
      "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
      : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b0), "d"(b1));
}

}  // namespace oblong::detail

#endif
