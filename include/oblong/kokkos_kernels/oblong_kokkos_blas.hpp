// Kokkos Kernels' gemm and gemv, and then oblong's overloads. Both come first because its gemm
// calls its gemv, and must compile to the same function as in files that do not link the target.
#pragma once
#pragma GCC system_header  // #include_next is an extension

#define OBLONG_OVERLOADS_FOLLOW
#include_next <KokkosBlas2_gemv.hpp>
#include_next <KokkosBlas3_gemm.hpp>
#include <oblong/detail/kokkos_blas.hpp>
