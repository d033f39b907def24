// The ways for two producer warps to fill stage after stage of 128 columns of B, one for each way B
// can lie.
//
// A stage loader holds its warp's fragments of one stage. It is made from the input tile, the warp
// (0 or 1) and the lane. `load_until` takes a stage that may cross the end of k; `load_next` takes
// whole stages, 32 values of k apart. `split` makes the components that `store` puts in shared
// memory.
#pragma once

#include "kernels/split_float/stage.hpp"

namespace oblong::detail {

inline constexpr int stage_columns = 128;
inline constexpr int chunk_k = 2 * fragment_size;
using StageFragments = Components[4];

OBLONG_DEVICE int last_chunk_start(int k) { return (k - 1) / chunk_k * chunk_k; }

/// For a real B whose rows are contiguous. A lane takes four columns and one half of the slots
/// along k.
template <Access Way>
class RowStageLoader {
 public:
  OBLONG_DEVICE RowStageLoader(const InputTile<float>& b, int warp, int lane)
      : k_stride_(b.k_stride), half_(warp), lane_(lane) {
    // Without vectors, a warp's load takes 32 neighbouring columns.
    const int column = Way == Access::vector ? lesser(4 * lane, b.lines - 4) : column_in_slot(lane);
    columns_left_ = b.lines - column;
    first_ = b.data + column + k_in_slot(8 * half_) * k_stride_;
  }

  OBLONG_DEVICE void load_until(int k, int end) {
    OBLONG_UNROLL
    for (int i = 0; i < 8; ++i) {
      rows_[i] = {};
      if (k + k_in_slot(8 * half_) + k_in_slot(i) < end) {
        load_row(i, first_ + (k + k_in_slot(i)) * k_stride_);
      }
    }
  }

  OBLONG_DEVICE void load_next() {
    OBLONG_UNROLL
    for (int i = 0; i < 8; ++i) {
      load_row(i, first_);
      const int next = i < 7 ? k_in_slot(i + 1) : chunk_k;
      first_ = opaque(first_ + (next - k_in_slot(i)) * k_stride_);
    }
  }

  OBLONG_DEVICE void split(StageFragments& b_fragments, TinyWatch& watch) const {
    OBLONG_UNROLL
    for (int pair = 0; pair < 4; ++pair) {
      OBLONG_UNROLL
      for (int c = 0; c < 4; ++c) {
        b_fragments[c].set(pair, rows_[2 * pair].at[c], rows_[2 * pair + 1].at[c], watch);
      }
    }
  }

  OBLONG_DEVICE void store(const StageFragments& b_fragments, Stage<stage_columns>& stage) const {
    OBLONG_UNROLL
    for (int c = 0; c < 4; ++c) {
      // Summed so that most of the addresses differ by constants.
      const int slot = Way == Access::vector
                           ? slot_of_column(4 * lane_ + c % 2) + slot_of_column(c / 2 * 2)
                           : lane_ + c * warp_size;
      stage.set_column(half_, slot, b_fragments[c]);
    }
  }

 private:
  OBLONG_DEVICE void load_row(int i, const float* row) {
    if constexpr (Way == Access::vector) {
      rows_[i] = read_only_vec128(row);
    } else {
      OBLONG_UNROLL
      for (int c = 0; c < 4; ++c) {
        read_only_if(c * warp_size < columns_left_, row + c * warp_size, rows_[i].at[c]);
      }
    }
  }

  Vec128<float> rows_[8];
  const float* first_;
  Index k_stride_;
  int half_, lane_, columns_left_;
};

/// For any other B. A warp takes 64 columns as four fragments, just as A is loaded.
template <Access Way>
class ColumnStageLoader {
 public:
  template <class Scalar>
  OBLONG_DEVICE ColumnStageLoader(const InputTile<Scalar>& b, int warp, int lane)
      : first_slot_(warp * stage_columns / 2), lane_(lane) {
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) {
      loaders_[i] = Stage<stage_columns>::loader(b, first_slot_ + i * fragment_size, lane);
    }
  }

  OBLONG_DEVICE void load_until(int k, int end) {
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) raw_[i] = loaders_[i].template load_until<Way>(k, end);
  }

  OBLONG_DEVICE void load_next() {
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) {
      raw_[i] = loaders_[i].template load<Way>(0);
      loaders_[i].skip(chunk_k, Way);
    }
  }

  OBLONG_DEVICE void split(StageFragments& b_fragments, TinyWatch& watch) const {
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) b_fragments[i] = raw_[i].split(watch);
  }

  OBLONG_DEVICE void store(const StageFragments& b_fragments, Stage<stage_columns>& stage) const {
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i)
      stage.set_fragment(first_slot_ + i * fragment_size, lane_, b_fragments[i]);
  }

 private:
  RawFragment raw_[4];
  FragmentLoader loaders_[4];
  int first_slot_, lane_;
};

template <class Type>
struct Chosen {
  using StageLoader = Type;
};

/// Calls `use` with a Chosen that names the stage loader for the problem's B.
template <class Scalar, class Use>
OBLONG_DEVICE void with_stage_loader(const Problem<Scalar>& problem, const Use& use) {
  const Input<Scalar>& b = problem.b;
  if constexpr (!is_complex<Scalar>) {
    if (b.line_stride == 1) {
      return has_aligned_arrays<4>(b.data, b.k_stride | b.batch_stride | problem.shape.n)
                 ? use(Chosen<RowStageLoader<Access::vector>>())
                 : use(Chosen<RowStageLoader<Access::contiguous>>());
    }
  }
  if (access_along_k(b) == Access::vector) {
    use(Chosen<ColumnStageLoader<Access::vector>>());
  } else {
    use(Chosen<ColumnStageLoader<strided_access<Scalar>>>());
  }
}

}  // namespace oblong::detail
