// Does for gemv what KokkosBlas3_gemm_spec.hpp does for gemm.
#pragma GCC system_header  // #include_next is an extension
#include_next <KokkosBlas2_gemv_spec.hpp>

#ifndef OBLONG_OVERLOADS_FOLLOW
#include <oblong/detail/kokkos_blas.hpp>
#endif
