// The way into the CPU's main loops, which are compiled apart from Kokkos.
#pragma once

#include "tile/simd_part.hpp"

namespace oblong::detail {

/// The processor must have these vectors, and the library must have been built for them.
template <Simd Vectors, class Real, int Parts>
void multiply_in_vectors(SimdLoop loop, const SimdPart<Real>& part, SimdScratch& scratch);

}  // namespace oblong::detail
