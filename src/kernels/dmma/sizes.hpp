// The sizes that the kernels on the FP64 tensor cores are compiled for, shared with their specs.
#pragma once

#include "kernels/common/planning/panel_sizes.hpp"

namespace oblong::detail {

/// Each warp sums 16 real or 8 complex rows of `n` columns. Twice the rows gain nothing.
struct DmmaConfig {
  int warps, n;
  /// Of k: in a stage of the blocked kernel, or in a panel.
  int chunks;
  int per_multiprocessor;
  /// Some sizes serve only single precision, and others only a narrow A, of which they take twice
  /// as long a stage.
  enum { any, single, narrow } serves = any;
};

inline constexpr DmmaConfig dmma_blocked_configs[] = {{4, 8, 2, 4},
                                                      {4, 16, 1, 5},
                                                      {4, 32, 1, 4},
                                                      {4, 48, 1, 4},
                                                      {4, 64, 1, 2},
                                                      {4, 64, 2, 2},
                                                      {4, 96, 1, 2},
                                                      {4, 128, 1, 2},
                                                      {8, 128, 1, 1},
                                                      {4, 32, 2, 3, DmmaConfig::single},
                                                      {4, 8, 4, 4, DmmaConfig::narrow},
                                                      {4, 16, 2, 4, DmmaConfig::narrow},
                                                      {4, 32, 2, 3, DmmaConfig::narrow},
                                                      {4, 64, 2, 2, DmmaConfig::narrow}};
inline constexpr DmmaConfig dmma_small_k_configs[] = {
    {4, 8, 4, 5}, {4, 16, 4, 5}, {4, 32, 8, 4}, {4, 64, 4, 3}};

/// The bytes of each line that the tiled kernels take at a time: one cache line.
inline constexpr int dmma_chunk_bytes = 128;

/// Single precision is widened to double only where a narrow or small C would waste most of a wgmma
/// tile.
constexpr bool dmma_takes(ScalarKind scalar, const DmmaConfig& config, bool narrow = false) {
  if (narrow || config.serves == DmmaConfig::narrow)
    return narrow && config.serves == DmmaConfig::narrow;
  return is_single_kind(scalar) ? config.n <= 64 : config.serves == DmmaConfig::any;
}

constexpr Tile dmma_tile(ScalarKind scalar, const DmmaConfig& config) {
  return {config.warps * (is_complex_kind(scalar) ? 8 : 16), config.n,
          config.chunks * dmma_chunk_bytes / bytes_of(scalar)};
}

/// The blocked kernel has two stages, whose rows are padded to whole cache lines.
constexpr Resources dmma_resources(const DmmaConfig& config, ScalarKind scalar, bool small_k) {
  const int bytes = bytes_of(scalar);
  const int stages = 2 * static_cast<int>(round_up(Index{config.n} * bytes, 128)) / bytes;
  return {32 * config.warps, config.chunks * dmma_chunk_bytes * (small_k ? config.n : stages),
          config.per_multiprocessor};
}

inline constexpr PanelFormat dmma_panels{38400, true};
inline constexpr PanelConfig dmma_update_configs[] = {{256, 4, 8},  {128, 4, 16}, {128, 4, 32},
                                                      {128, 4, 64}, {128, 5, 32}, {256, 4, 8, true},
                                                      {128, 4, 128}};
/// A deeper B fits the registers only with eight real columns. That size serves a float basis.
inline constexpr int deepest_wide_update = 64, widest_deep_update = 8;
/// An early launch saves a microsecond or two, but makes a long update up to a tenth slower.
inline constexpr double most_early_bytes = 32 << 20;
inline constexpr PanelConfig dmma_inner_configs[] = {{256, 4, 16}, {128, 4, 32}};

/// SYRK keeps a Gram matrix's whole triangle in each warp. These are its widest sides.
inline constexpr int syrk_sides[] = {48, 64};
/// The values of k that a warp takes at a time.
inline constexpr int syrk_step = 8;
/// In shared memory, each of eight warps passes two accumulators per lane to each warp.
inline constexpr Resources syrk_resources{256, 256 * 8 * 16, 1};

}  // namespace oblong::detail
