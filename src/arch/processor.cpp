#include "arch/processor.hpp"

#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <oblong/error.hpp>
#include <string>

namespace oblong::detail {
namespace {

Simd widest_built_and_present() {
#ifdef OBLONG_HAS_AVX
  // A call from the constructor of a static may come before the runtime's own.
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Simd::baseline;
  return __builtin_cpu_supports("avx512f") ? Simd::avx512 : Simd::avx2;
#elif defined(OBLONG_HAS_SIMD)
  return Simd::baseline;
#else
  return Simd::none;
#endif
}

}  // namespace

Simd parse_vectors_variable(const char* value) {
  const auto is = [value](const char* word) { return strcasecmp(value, word) == 0; };
  if (value == nullptr || is("") || is("AVX-512") || is("AVX512")) return Simd::avx512;
  if (is("AVX2")) return Simd::avx2;
  if (is("128-bit") || is("NEON")) return Simd::baseline;
  throw Error(std::string("oblong: OBLONG_VECTORS is \"") + value +
              "\", but must be AVX-512, AVX2, NEON or 128-bit.");
}

Simd widest_simd() {
  // A failure leaves this unset, so every call is refused.
  static const Simd widest =
      std::min(widest_built_and_present(), parse_vectors_variable(std::getenv("OBLONG_VECTORS")));
  return widest;
}

}  // namespace oblong::detail
