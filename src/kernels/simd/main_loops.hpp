// The way into the CPU's main loops, which are compiled apart from Kokkos.
#pragma once

#include "kernels/simd/work_tile.hpp"

namespace oblong::detail {

/// The processor must have these vectors, and the library must have been built for them. The small
/// loop needs no scratch.
template <Simd Vectors, class Real, int Parts>
void multiply_in_vectors(SimdLoop loop, const SimdWorkTile<Real>& work, SimdScratch* scratch);

}  // namespace oblong::detail
