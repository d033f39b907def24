// The scalars that have tuned kernels, for the code that knows no Kokkos.
#pragma once

namespace oblong::detail {

enum class ScalarKind { float32, float64, complex32, complex64, other };

constexpr bool is_complex_kind(ScalarKind kind) {
  return kind == ScalarKind::complex32 || kind == ScalarKind::complex64;
}

constexpr bool is_single_kind(ScalarKind kind) {
  return kind == ScalarKind::float32 || kind == ScalarKind::complex32;
}

/// Of a tuned scalar.
constexpr int bytes_of(ScalarKind kind) {
  if (kind == ScalarKind::float32) return 4;
  return kind == ScalarKind::complex64 ? 16 : 8;
}

}  // namespace oblong::detail
