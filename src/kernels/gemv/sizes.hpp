// The sizes that the GEMV kernel is compiled for.
#pragma once

#include <algorithm>
#include <oblong/detail/scalar_kind.hpp>

#include "plan/resources.hpp"
#include "problem/formats.hpp"

namespace oblong::detail {

/// Of a GPU's first-level cache.
inline constexpr int gpu_line_bytes = 128;

struct GemvConfig {
  int threads;
  /// A thread's sums, and the values of k that it loads at once for each.
  int rows, vectors, depth;
  /// Whether several threads can share a row, which takes shared memory.
  bool partitions_k;
  int teams_per_multiprocessor;

  /// Shared memory holds the threads' totals in double precision, with one row of padding.
  [[nodiscard]] constexpr int shared_sums() const {
    return partitions_k ? (rows + 1) * threads : 1;
  }
};

/// The threads that first add a row's partitions, where there are more than twice as many.
inline constexpr int gemv_groups = 16;

inline constexpr int gemv_configs = 5;

/// A thread loads 64 to 128 bytes of A at a time, as its registers allow.
constexpr GemvConfig gemv_config(int number, ScalarKind scalar) {
  const int in_16_bytes = 16 / bytes_of(scalar);
  switch (number) {
    case 0:  // long rows
      return {256, 2, 1, (scalar == ScalarKind::complex32 ? 3 : 4) * in_16_bytes, true, 3};
    case 1:  // so few rows that one large team on each multiprocessor spares the split of k
      return {512, 2, 1, 4 * in_16_bytes, true, 1};
    case 2:  // two vectors
      return {256, 4, 2, in_16_bytes, true, is_complex_kind(scalar) ? 3 : 4};
    case 3:  // rows of a few elements
      return {256, std::min(8, 4 * in_16_bytes), 1, std::max(1, in_16_bytes / 2), false, 4};
    default:  // short rows
      return {256, 4, 1, in_16_bytes, true, 4};
  }
}

/// Of a narrow A, a thread loads twice the elements: in more rows where its terms would need too
/// many registers.
constexpr GemvConfig gemv_config(int number, ScalarKind scalar, bool narrow) {
  GemvConfig config = gemv_config(number, scalar);
  if (narrow) (config.rows == 2 ? config.rows : config.depth) *= 2;
  return config;
}

/// A real matrix times complex vectors is a real product.
constexpr bool gemv_takes_narrow(ScalarKind scalar) {
  return has_narrow(scalar) && !is_complex_kind(scalar);
}

constexpr Resources gemv_resources(const GemvConfig& config, ScalarKind scalar) {
  return {config.threads, config.shared_sums() * (is_complex_kind(scalar) ? 16 : 8),
          config.teams_per_multiprocessor};
}

}  // namespace oblong::detail
