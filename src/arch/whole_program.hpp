// Included first in the tensor cores' objects, which are built without relocatable device code even
// where Kokkos has it: with it, ptxas ignores setmaxnreg and serialises wgmma.
//
// These two switches only choose between `extern` device variables and a private copy per object.
// These kernels call no device code outside their own object, so private copies serve.
#pragma once

#include <Kokkos_Macros.hpp>
#undef KOKKOS_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE

#if __has_include(<desul/atomics/Config.hpp>)
#include <desul/atomics/Config.hpp>
#undef DESUL_ATOMICS_ENABLE_CUDA_SEPARABLE_COMPILATION
#endif
