// Stands in front of Kokkos Kernels' header of this name.
#include <oblong_kokkos_blas.hpp>
