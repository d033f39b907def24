// A quoted include in Kokkos Kernels' own folder finds its KokkosBlas3_gemm.hpp and not ours. That
// header asks the include path for this one, so the overloads are still added.
#pragma GCC system_header  // #include_next is an extension
#include_next <KokkosBlas3_gemm_spec.hpp>

#ifndef OBLONG_OVERLOADS_FOLLOW
#include <oblong/detail/kokkos_blas.hpp>
#endif
