// The target oblong::kokkos_kernels puts this folder on the include path, and this file before the
// first line of each source file. While the folder comes before Kokkos Kernels', this file adds
// nothing. Otherwise no later include would find the folder, so the overloads are added here.
#define OBLONG_CHECKING_INCLUDE_ORDER
#include <KokkosBlas3_gemm.hpp>

#ifdef OBLONG_CHECKING_INCLUDE_ORDER
#undef OBLONG_CHECKING_INCLUDE_ORDER
#include <KokkosBlas2_gemv.hpp>
#include <oblong/detail/kokkos_blas.hpp>
#endif
