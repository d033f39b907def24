// The FP64 tensor cores' instructions, which team_gemm needs in the caller's file too.
#pragma once

#ifdef __CUDACC__

namespace oblong::detail {

/// d (16 x 8) += a (16 x 4) * b (4 x 8), over a warp. Lane 4g + t holds rows g and g + 8 of a at
/// slot t of k, column g of b at that slot, and columns 2t and 2t + 1 of d. Needs compute
/// capability 8.0.
__device__ __forceinline__ void half_dmma(double* d, double a0, double a1, double b) {
#if __CUDA_ARCH__ >= 900
  asm volatile(
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
      "{%0,%1,%2,%3};"
      : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
      : "d"(a0), "d"(a1), "d"(b));
#else
  const auto eight_rows = [b](double* sums, double a) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                 : "+d"(sums[0]), "+d"(sums[1])
                 : "d"(a), "d"(b));
  };
  eight_rows(d, a0);
  eight_rows(d + 2, a1);
#endif
}

/// The same for slots t and t + 4 of eight. The deeper m16n8k16 gains nothing.
__device__ __forceinline__ void dmma(double* d, const double (&a)[4], double b0, double b1) {
#if __CUDA_ARCH__ >= 900
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
      "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
      : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b0), "d"(b1));
#else
  half_dmma(d, a[0], a[1], b0);
  half_dmma(d, a[2], a[3], b1);
#endif
}

}  // namespace oblong::detail

#endif
