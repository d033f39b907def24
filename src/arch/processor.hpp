// Which vectors the CPU's main loops can use here.
#pragma once

#include <type_traits>

#include "plan/simd.hpp"

namespace oblong::detail {

/// The widest that a value of OBLONG_VECTORS allows, which may be null.
/// \throws oblong::Error if it names none.
Simd parse_vectors_variable(const char* value);

/// The widest of those that the processor has and the library was built for. It has all narrower
/// ones too.
Simd widest_simd();

/// Calls `use` with those vectors as a constant, if the library was built for them.
template <class Use>
void with_simd([[maybe_unused]] Simd vectors, [[maybe_unused]] const Use& use) {
#ifdef OBLONG_HAS_AVX
  if (vectors == Simd::avx512) use(std::integral_constant<Simd, Simd::avx512>());
  if (vectors == Simd::avx2) use(std::integral_constant<Simd, Simd::avx2>());
#endif
#ifdef OBLONG_HAS_SIMD
  if (vectors == Simd::baseline) use(std::integral_constant<Simd, Simd::baseline>());
#endif
}

}  // namespace oblong::detail
