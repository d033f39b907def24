// The scalars that have tuned kernels, for the code that knows no Kokkos.
#pragma once

#include <oblong/detail/config.hpp>

namespace oblong::detail {

/// Sums are never of the last two.
enum class ScalarKind { float32, float64, complex32, complex64, other, float16, bfloat16 };

/// What a call's operands hold, whichever library their complex numbers are from, and its sum.
struct Kinds {
  ScalarKind a = ScalarKind::other, b = ScalarKind::other, c = ScalarKind::other;
  ScalarKind sum = ScalarKind::other;
};

constexpr bool is_complex_kind(ScalarKind kind) {
  return kind == ScalarKind::complex32 || kind == ScalarKind::complex64;
}

constexpr bool is_single_kind(ScalarKind kind) {
  return kind == ScalarKind::float32 || kind == ScalarKind::complex32;
}

constexpr bool is_compiled(ScalarKind kind) {
  constexpr int compiled[] = {OBLONG_COMPILES_FLOAT, OBLONG_COMPILES_DOUBLE, OBLONG_COMPILES_CFLOAT,
                              OBLONG_COMPILES_CDOUBLE};
  return kind < ScalarKind::other && compiled[static_cast<int>(kind)] != 0;
}

/// Of a tuned scalar.
constexpr int bytes_of(ScalarKind kind) {
  if (kind == ScalarKind::float32) return 4;
  return kind == ScalarKind::complex64 ? 16 : 8;
}

}  // namespace oblong::detail
