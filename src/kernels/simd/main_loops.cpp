// Compiled once for each instruction set; see arch/simd.hpp.
#include "kernels/simd/main_loops.hpp"

#include <oblong/detail/config.hpp>

#include "kernels/simd/dots.hpp"
#include "kernels/simd/panels.hpp"

namespace oblong::detail {

template <Simd Vectors, class Real, int Parts>
void multiply_in_vectors(SimdLoop loop, const SimdWorkTile<Real>& work, SimdScratch& scratch) {
  if (loop == SimdLoop::dots) return OBLONG_SIMD::Dots<Real, Parts>(work, scratch).multiply();
  OBLONG_SIMD::Panels<Real, Parts>(work, scratch).multiply();
}

#define OBLONG_INSTANTIATE(Real, Parts)                              \
  template void multiply_in_vectors<Simd::OBLONG_SIMD, Real, Parts>( \
      SimdLoop, const SimdWorkTile<Real>&, SimdScratch&);
#if OBLONG_COMPILES_FLOAT
OBLONG_INSTANTIATE(float, 1)
#endif
#if OBLONG_COMPILES_DOUBLE
OBLONG_INSTANTIATE(double, 1)
#endif
#if OBLONG_COMPILES_CFLOAT
OBLONG_INSTANTIATE(float, 2)
#endif
#if OBLONG_COMPILES_CDOUBLE
OBLONG_INSTANTIATE(double, 2)
#endif

}  // namespace oblong::detail
