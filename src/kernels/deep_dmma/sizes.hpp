// The sizes of the deep FP64 kernel, and the layout of its ring. It is compiled once for each
// scalar: tiles, stages and the warps' places are all set at run time.
#pragma once

#include "plan/decomposition.hpp"

namespace oblong::detail {

inline constexpr int deep_consumer_warps = 8, deep_producer_warps = 4,
                     deep_producer_threads = 32 * deep_producer_warps;
/// A warp sums up to this many fragments down C, and as many across.
inline constexpr int most_warp_fragments = 4;

/// This leaves 60 KiB to the first-level cache, which copies of 8 bytes pass through. With the 28
/// that the largest ring leaves, they are up to a sixth slower.
inline constexpr int deep_ring_bytes = 199168, most_deep_stages = 16;
inline constexpr Resources deep_dmma_resources{deep_producer_threads + 32 * deep_consumer_warps,
                                               deep_ring_bytes + 16 * most_deep_stages, 1, true};
inline constexpr Resources add_tail_resources{256, 16, 4, true};

/// What one instruction multiplies.
constexpr Tile dmma_fragment(ScalarKind scalar) {
  return is_complex_kind(scalar) ? Tile{8, 8, 4} : Tile{16, 8, 8};
}

/// How the consumer warps share a work tile. Each is a power of two.
struct WarpGrid {
  /// With several matrices, a tile covers a whole one.
  int matrices, down, across;
};

/// Where a chunk of one operand lies in a stage, in bytes. It lies as it does in memory, because
/// copies that transpose are slow.
struct ChunkLayout {
  bool along_k;
  /// Between lines if it lies along k, and otherwise between values of k.
  int pitch;
  /// 0 for a matrix that the batch shares, which is copied once.
  int matrix_pitch;
  int bytes;
};

enum class Side { a, b };

/// The pitch keeps the lanes that read a fragment together in different banks. Of a complex B they
/// read columns that are four apart.
constexpr ChunkLayout lay_out_chunk(ScalarKind scalar, Side side, const Tile& tile, bool along_k,
                                    int matrices) {
  const int lines = side == Side::a ? tile.m : tile.n;
  const int run = along_k ? tile.k : lines;
  const int padded = !is_complex_kind(scalar) ? run | 4
                     : side == Side::b        ? run | 1
                                              : run | (along_k ? 4 : 2);
  const int pitch = padded * bytes_of(scalar);
  const int bytes = pitch * (along_k ? lines : tile.k);
  return {along_k, pitch, matrices > 1 ? bytes : 0, matrices * bytes};
}

struct RingLayout {
  constexpr RingLayout(const Request& request, const Tile& tile, int matrices)
      : a(lay_out_chunk(request.scalar, Side::a, tile, request.a_along_k,
                        request.a_shared ? 1 : matrices)),
        b(lay_out_chunk(request.scalar, Side::b, tile, request.b_along_k,
                        request.b_shared ? 1 : matrices)),
        stage_bytes(a.bytes + b.bytes),
        stages(std::min(most_deep_stages, deep_ring_bytes / stage_bytes)) {}

  /// The producer warps that copy A, by its share of a stage.
  [[nodiscard]] constexpr int warps_for_a() const {
    constexpr int warps = deep_producer_warps;
    if (a.matrix_pitch > 0 && b.matrix_pitch > 0) return warps / 2;
    return std::clamp((warps * a.bytes + stage_bytes / 2) / stage_bytes, 1, warps - 1);
  }

  ChunkLayout a, b;
  int stage_bytes, stages;
};

/// The work tiles of the last wave, if each is cut along k so that more teams have work.
struct Tail {
  int tiles = 0, slices = 1;
  /// Of each slice but the last, which has the rest. Each of these has a team of its own, and the
  /// teams that are left share out the last ones.
  int slice_k = 0;
};

}  // namespace oblong::detail
