// Compiled once for each instruction set; see arch/simd.hpp.
#include "kernels/simd/main_loops.hpp"

#include <oblong/detail/config.hpp>

#include "kernels/simd/dots.hpp"
#include "kernels/simd/panels.hpp"
#include "kernels/simd/small.hpp"

namespace oblong::detail {
namespace OBLONG_SIMD {

// Apart, so that a small product does not pay for its frame.
template <class Real, int Parts>
__attribute__((noinline)) void multiply_with_scratch(SimdLoop loop, const SimdWorkTile<Real>& work,
                                                     SimdScratch& scratch) {
  if (loop == SimdLoop::dots) return Dots<Real, Parts>(work, scratch).multiply();
  Panels<Real, Parts>(work, scratch).multiply();
}

}  // namespace OBLONG_SIMD

template <Simd Vectors, class Real, int Parts>
void multiply_in_vectors(SimdLoop loop, const SimdWorkTile<Real>& work, SimdScratch* scratch) {
  if (loop == SimdLoop::small) return OBLONG_SIMD::Small<Real, Parts>(work).multiply();
  OBLONG_SIMD::multiply_with_scratch<Real, Parts>(loop, work, *scratch);
}

#define OBLONG_INSTANTIATE(Real, Parts)                              \
  template void multiply_in_vectors<Simd::OBLONG_SIMD, Real, Parts>( \
      SimdLoop, const SimdWorkTile<Real>&, SimdScratch*);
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
