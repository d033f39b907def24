// Finishes a warp's sums. It works on them where they are, so that no store waits for a register,
// and its code is short, because a warp that runs it alone waits for each line of instructions.
#pragma once

#include "kernels/deep_dmma/main_loop.hpp"

namespace oblong::detail {

/// A lane's first element in an output tile. In each fragment it has that column, and the one
/// `to_second` further on.
struct LaneCorner {
  int row, col, to_second;
};

/// An access takes `Width` neighbours in a row.
template <class Scalar, int Width>
class WarpEpilogue {
  static constexpr int lane_rows = 2 / reals_in<Scalar>;            // in a fragment
  static constexpr int accesses = 2 * most_warp_fragments / Width;  // in a row
  using Values = AlignedArrayOf<Width, Scalar>;

 public:
  OBLONG_DEVICE WarpEpilogue(const OutputTile<Scalar>& c, const LaneCorner& corner, WarpSums& sums)
      : c_(c),
        col_stride_(Width > 1 ? 1 : c.col_stride),
        first_(c.data + corner.row * c.row_stride + corner.col * col_stride_),
        rows_left_(c.rows - corner.row),
        cols_left_(c.cols - corner.col),
        to_second_(corner.to_second),
        sums_(sums) {}

  /// Of the first `down` rows of fragments. Loads are of two at once, so that they overlap.
  OBLONG_DEVICE void finish(int down) {
    if (c_.epilogue.reads_source()) {
      add_source<0>();
      if (down > 2) add_source<2>();
    }
    OBLONG_UNROLL
    for (int row = 0; row < most_warp_fragments * lane_rows; ++row) {
      if (row % lane_rows == 0 && row / lane_rows >= down) break;
      OBLONG_UNROLL
      for (int access = 0; access < accesses; ++access) {
        Values values;
        OBLONG_UNROLL
        for (int i = 0; i < reals; ++i) values.at[i] = sum(row, access, i);
        if (!is_inside(row, access)) continue;
        if constexpr (reals == 2) {
          stream_array(address(row, access), values);
        } else {
          *address(row, access) =
              values;  // others complete the sector, so it must stay in the cache
        }
      }
    }
  }

 private:
  static constexpr int reals = Width * reals_in<Scalar>;

  template <int FirstFragment>
  OBLONG_DEVICE void add_source() {
    constexpr int first = FirstFragment * lane_rows;
    Values old[2 * lane_rows * accesses] = {};
    OBLONG_UNROLL
    for (int i = 0; i < 2 * lane_rows * accesses; ++i) {
      if (is_inside(first + i / accesses, i % accesses))
        old[i] = *address(first + i / accesses, i % accesses);
    }
    OBLONG_UNROLL
    for (int i = 0; i < 2 * lane_rows * accesses; ++i) {
      if constexpr (is_complex<Scalar>) {
        const Scalar term = c_.epilogue.source_term({old[i].at[0], old[i].at[1]});
        sum(first + i / accesses, i % accesses, 0) += term.real();
        sum(first + i / accesses, i % accesses, 1) += term.imag();
      } else {
        OBLONG_UNROLL
        for (int j = 0; j < Width; ++j)
          sum(first + i / accesses, i % accesses, j) += c_.epilogue.source_term(old[i].at[j]);
      }
    }
  }

  /// Of a lane's rows, which are eight apart.
  OBLONG_DEVICE double& sum(int row, int access, int real) {
    const int column = access * Width + (is_complex<Scalar> ? 0 : real);
    return sums_[row / lane_rows]
                [column / 2 * 4 + column % 2 + 2 * (is_complex<Scalar> ? real : row % 2)];
  }
  [[nodiscard]] OBLONG_DEVICE int column_of(int access) const {
    return access * Width / 2 * 8 + access * Width % 2 * to_second_;
  }
  [[nodiscard]] OBLONG_DEVICE bool is_inside(int row, int access) const {
    return 8 * row < rows_left_ && column_of(access) < cols_left_;
  }
  [[nodiscard]] OBLONG_DEVICE Values* address(int row, int access) const {
    return reinterpret_cast<Values*>(first_ + 8 * row * c_.row_stride +
                                     column_of(access) * col_stride_);
  }

  const OutputTile<Scalar>& c_;
  Index col_stride_;
  Scalar* first_;
  int rows_left_, cols_left_, to_second_;
  WarpSums& sums_;
};

template <class Scalar>
OBLONG_DEVICE void finish_warp_tile(const OutputTile<Scalar>& c, const LaneCorner& corner,
                                    bool paired, int down, WarpSums& sums) {
  // Each multiplication takes the FP64 unit from the other warps' products.
  if (c.epilogue.alpha != Scalar{1}) {
    OBLONG_UNROLL
    for (auto& row : sums) {
      OBLONG_UNROLL
      for (int i = 0; i < 4 * most_warp_fragments; ++i) {
        if constexpr (!is_complex<Scalar>) {
          row[i] = c.epilogue.product_term(row[i]);
        } else if (i % 4 < 2) {
          const Scalar term = c.epilogue.product_term({row[i], row[i + 2]});
          row[i] = term.real();
          row[i + 2] = term.imag();
        }
      }
    }
  }
  if constexpr (!is_complex<Scalar>) {
    if (paired) return WarpEpilogue<Scalar, 2>(c, corner, sums).finish(down);
  }
  WarpEpilogue<Scalar, 1>(c, corner, sums).finish(down);
}

}  // namespace oblong::detail
