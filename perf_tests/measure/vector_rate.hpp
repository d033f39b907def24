// A CPU's multiply-adds at their peak rate.
#pragma once

#include "plan/simd.hpp"

namespace oblong::bench {

/// Of vectors, in one call.
inline constexpr int vector_multiply_adds = 12 * 4096;

/// Returns what depends on them all.
template <detail::Simd Vectors, class Real>
Real multiply_and_add(Real factor);

}  // namespace oblong::bench
