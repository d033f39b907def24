// Stands in front of Kokkos Kernels' header of this name, and tells prelude.hpp that it does.
#ifdef OBLONG_CHECKING_INCLUDE_ORDER
#undef OBLONG_CHECKING_INCLUDE_ORDER
#else
#include <oblong_kokkos_blas.hpp>
#endif
