// The rows of A or the columns of B in one panel, and what the workspace holds of them.
#pragma once

#include "arch/aligned_array.hpp"
#include "arch/deep_scratch.hpp"
#include "kernels/common/held_index.hpp"
#include "kernels/common/tile_scheduler.hpp"
#include "kernels/residues/sizes.hpp"

namespace oblong::detail {

/// For the kernels that stream an operand or C. They use no shared memory.
template <int Teams>
struct StreamingKernel {
  struct SharedStorage {};
  static constexpr int threads = 256;
  static constexpr Resources resources{threads, 16, Teams, true};
};

/// A complex lane stores columns that are four apart, so that neighbouring lanes fill sectors. The
/// lines are packed in the order that gives it those.
template <class Scalar>
OBLONG_DEVICE int line_in_slot(int slot) {
  return slot / 8 * 8 + held_index(!is_complex<Scalar>, 4, slot % 8 / 2, slot % 2);
}

template <class Scalar>
struct Lines {
  Input<Scalar> input;
  int count, k;
  /// A block is one side of a tile. The arrays below have whole blocks.
  int block_lines, blocks;

  /// By segment of k, and line.
  double* squares;
  /// By line: the power of two that its integers count, the guard's level, and how many values
  /// reach that.
  double *units, *levels;
  int* counts;
  /// By block: not 0 if the guard refuses it.
  int* verdicts;
  /// By plane, block and chunk of k. A chunk is 16 bytes of each line, and then the next 16.
  uint4* planes;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int padded_count() const {
    return blocks * block_lines;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int segments() const {
    return (k + residue_segment - 1) / residue_segment;
  }
  [[nodiscard]] OBLONG_DEVICE int chunks() const {
    return (k + residue_tile.k - 1) / residue_tile.k;
  }
  /// In units of 16 bytes.
  [[nodiscard]] OBLONG_DEVICE Index block_size() const {
    return chunks() * (residue_tile.k / 16) * block_lines;
  }
  [[nodiscard]] OBLONG_DEVICE uint4* block_of(int plane, int block) const {
    return planes + (plane * blocks + block) * block_size();
  }
};

/// One thread's share of an operand. A team takes a segment of 64 lines, and four lanes take turns
/// along each line, so a warp reads whole sectors whichever way the operand lies. The order of k in
/// the planes follows from that, and is the same for A and B.
template <class Scalar>
class LineReader {
 public:
  static constexpr int team_lines = 64, run = 16, step = 4 * run;
  using Values = AlignedArrayOf<1, Scalar>[run];

  static int teams(const Lines<Scalar>& lines) {
    return lines.padded_count() / team_lines * lines.segments();
  }

  /// Neighbouring teams read neighbours in memory.
  OBLONG_DEVICE LineReader(const Lines<Scalar>& lines, int team, int thread) : lines_(lines) {
    const bool along_k = runs_along_k(lines.input);
    const int faster = along_k ? lines.segments() : lines.padded_count() / team_lines;
    const int fast = team % faster;
    const int slow = team / faster;
    segment = along_k ? fast : slow;
    slot = (along_k ? slow : fast) * team_lines + thread / 4;
    line = line_in_slot<Scalar>(slot);
    quarter = thread % 4;
  }

  /// Calls `use(first, values)` for the steps of whole chunks, with zeros beyond the operand.
  template <class Use>
  OBLONG_DEVICE void for_each_step(const Use& use) const {
    const Input<Scalar>& input = lines_.input;
    const int end = lesser((segment + 1) * residue_segment, lines_.chunks() * residue_tile.k);
    OBLONG_NO_UNROLL
    for (int first = segment * residue_segment; first < end; first += step) {
      const Scalar* from =
          input.data + line * input.line_stride + (first + quarter) * input.k_stride;
      const int left = line < lines_.count ? lines_.k - first - quarter : 0;
      Values values = {};
      OBLONG_UNROLL
      for (int i = 0; i < run; ++i, from += 4 * input.k_stride) {
        if (4 * i < left) values[i] = read_only_array<1>(from);
      }
      use(first, values);
    }
  }

  int segment, slot, line, quarter;

 private:
  const Lines<Scalar>& lines_;
};

}  // namespace oblong::detail
