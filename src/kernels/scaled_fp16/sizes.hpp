// The sizes that the FP16 kernels are compiled for, and the layout of their workspace.
#pragma once

#include "plan/decomposition.hpp"

namespace oblong::detail {

/// A block is this many real rows of A or columns of B. The guard accepts or refuses whole blocks.
inline constexpr int fp16_block = 128;
/// A chunk is this many reals along k.
inline constexpr int fp16_chunk = 32;
/// Of one chunk of a block, as floats or as pieces.
inline constexpr int fp16_chunk_bytes = fp16_block * fp16_chunk * int{sizeof(float)};
/// The guard's bound leaves room for the pieces' rounding from this k on.
inline constexpr int fp16_least_k = 128;
/// The guard takes a round of samples for each `fp16_round_length` reals of a line.
inline constexpr int fp16_samples = 64, fp16_round_length = 4096;
/// One warp lists a team's tiles.
inline constexpr int fp16_tiles_per_team = 32;

/// The two main kernels. A tile has `sides` blocks of B.
template <bool Packed>
struct Fp16Sizes {
  static constexpr int sides = Packed ? 2 : 1;
  static constexpr int stages = Packed ? 4 : 6;
  static constexpr Tile tile{fp16_block, sides* fp16_block, fp16_chunk};
  static constexpr Resources resources{Packed ? 384 : 640,
                                       stages*(1 + sides) * fp16_chunk_bytes + 4096, 1, true};
};

/// What one launch of the packed kernel takes: so many columns of tiles, of so many matrices.
struct Fp16Panel {
  int across;
  Index matrices;
};

/// The blocks of one pass. Each slice of k counts as a matrix, and a shared operand has one batch.
struct Fp16Blocks {
  Fp16Blocks(const Shape& shape, const Decomposition& plan, bool a_shared, bool b_shared)
      : down(ceil_div(shape.m, plan.tile.m)),
        across(round_up(shape.n, plan.tile.n) / fp16_block),
        slices(std::min<Index>(plan.slices, ceil_div(shape.k, plan.slice_k))),
        a_matrices(slices * (a_shared ? 1 : shape.batch)),
        b_matrices(slices * (b_shared ? 1 : shape.batch)),
        pairs(down * across * slices * shape.batch) {}

  [[nodiscard]] Index of_a() const { return a_matrices * down; }
  [[nodiscard]] Index of_b() const { return b_matrices * across; }

  Index down, across, slices, a_matrices, b_matrices, pairs;
};

/// Where each part starts, in bytes. The count of refused tiles comes first.
struct Fp16Workspace {
  explicit Fp16Workspace(const Fp16Blocks& blocks)
      : verdicts(after(lines, (blocks.of_a() + blocks.of_b()) * fp16_block, sizeof(float))),
        refused_tiles(after(verdicts, blocks.of_a() + blocks.of_b(), sizeof(int))),
        packed(after(refused_tiles, blocks.pairs, 3 * sizeof(unsigned))) {}

  static constexpr Index lines = 256;
  Index verdicts, refused_tiles, packed;

 private:
  static Index after(Index start, Index count, Index bytes) {
    return round_up(start + count * bytes, 256);
  }
};

}  // namespace oblong::detail
