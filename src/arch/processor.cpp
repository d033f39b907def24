#include "arch/processor.hpp"

namespace oblong::detail {

Simd widest_simd() {
#ifdef OBLONG_HAS_AVX
  static const Simd widest = [] {
    // A call from the constructor of a static may come before the runtime's own.
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Simd::baseline;
    return __builtin_cpu_supports("avx512f") ? Simd::avx512 : Simd::avx2;
  }();
  return widest;
#elif defined(OBLONG_HAS_SIMD)
  return Simd::baseline;
#else
  return Simd::none;
#endif
}

}  // namespace oblong::detail
