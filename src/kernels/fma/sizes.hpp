// The sizes that the portable kernels are compiled for, shared with their specs.
#pragma once

#include "kernels/common/fma_sizes.hpp"
#include "kernels/common/planning/panel_sizes.hpp"

namespace oblong::detail {

struct FmaConfig {
  Tile tile;
  /// Where fewer lanes cover the tile, so many groups of them share k.
  int k_partitions;
  int per_multiprocessor;
  /// The k of the small-k kernel's panel, or 0 if there is none of this size.
  int panel_k;
};

inline constexpr int fma_configs = 4;

/// For a large C, a narrow one, and two small ones. The last three have some 16 KiB under way at a
/// time. A host's team has less scratch than a GPU's has shared memory.
constexpr FmaConfig fma_config(bool host, ScalarKind scalar, int config) {
  const int line = 128 / bytes_of(scalar);
  // A third team leaves too few registers for the others.
  const int teams = host ? 1 : is_complex_kind(scalar) || config < 2 ? 2 : 3;
  if (config == 1) return {{128, 32, line}, 1, teams, (host ? 2 : 4) * line};
  if (config == 2) return {{32, 32, 2 * line}, 4, teams, 0};
  if (config == 3) return {{16, 16, 4 * line}, 16, teams, 0};
  if (!host && scalar == ScalarKind::float32) return {{64, 128, 16}, 1, teams, 2 * line};
  return {{64, 64, line}, 1, teams, 2 * line};
}

/// Each value of k of an operand has 16 bytes of padding.
constexpr Resources fma_resources(const FmaConfig& config, ScalarKind scalar, bool small_k) {
  const Tile& tile = config.tile;
  const int a = tile.k * (tile.m * bytes_of(scalar) + 16);
  const int b = (small_k ? config.panel_k : tile.k) * (tile.n * bytes_of(scalar) + 16);
  return {fma_lanes, a + b, config.per_multiprocessor};
}

/// These kernels also run on a host, whose teams have less scratch.
inline constexpr PanelFormat fma_panels{32000, false};
inline constexpr PanelConfig fma_update_config{128, 5, 64};
inline constexpr PanelConfig fma_inner_configs[] = {{256, 4, 2}, {256, 3, 4}};

/// The larger squares of complex accumulators need the registers of one team more.
constexpr int fma_inner_occupancy(const PanelConfig& config, ScalarKind scalar) {
  return config.per_multiprocessor - (is_complex_kind(scalar) && config.size > 2 ? 1 : 0);
}

}  // namespace oblong::detail
