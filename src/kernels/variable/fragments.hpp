// A warp's sums of a tile on the FP64 tensor cores, in fragments that it skips beyond an edge.
#pragma once

#include "kernels/dmma/panels.hpp"

namespace oblong::detail {

/// The column that lane 4g + t takes as a factor, of each eight. Four lanes then store neighbours.
OBLONG_DEVICE int column_in_slot(int g) { return g / 2 + g % 2 * 4; }

/// Lane 4g + t takes every eighth line of both operands, and every fourth value of k from t on.
template <class Scalar, int Rows, int Cols>
class Fragments {
  static constexpr int group_lines = fragment_rows<Scalar> / 8;

 public:
  static constexpr int lines_down = Rows / 8, lines_across = Cols / 8;
  /// A lane's elements of one line in one instruction, as they are stored. Converting one would
  /// wait for its load.
  static constexpr int step_k = dmma_step_k<Scalar>, per_step = step_k / 4;
  using Elements = Scalar[per_step];

  /// Of the tile's first rows and columns, so many of which exist.
  OBLONG_DEVICE Fragments(const WorkTile<Scalar>& work, int rows, int cols)
      : step_(work.a.conjugate, work.b.conjugate), rows_(rows), cols_(cols) {}

  [[nodiscard]] OBLONG_DEVICE bool has_rows(int line) const { return 8 * line < rows_; }
  [[nodiscard]] OBLONG_DEVICE bool has_cols(int line) const { return 8 * line < cols_; }

  OBLONG_DEVICE void add(const Elements (&a)[lines_down], const Elements (&b)[lines_across]) {
    RowSlots<Scalar> rows[down];
    OBLONG_UNROLL
    for (int i = 0; i < lines_down; ++i)
      rows[i / group_lines].rows[i % group_lines] = slots_of(a[i]);
    OBLONG_UNROLL
    for (int j = 0; j < lines_across; ++j) {
      if (!has_cols(j)) break;
      const Slots column = slots_of(b[j]);
      OBLONG_UNROLL
      for (int i = 0; i < down; ++i) {
        if (has_rows(i * group_lines)) step_.add(sums_[i][j], rows[i], column);
      }
    }
  }

  /// `first` is the warp's first element of C.
  OBLONG_DEVICE void finish(const OutputTile<Scalar>& c, Scalar* first, int lane) const {
    first += lane / 4 * c.row_stride + lane % 4 * c.col_stride;
    OBLONG_UNROLL
    for (int i = 0; i < down; ++i) {
      const auto for_each_element = [&](const auto& use) {
        OBLONG_UNROLL
        for (int j = 0; j < lines_across; ++j) {
          for_each_sum<Scalar>(sums_[i][j], [&](int below, int right, const auto& sum) {
            const int row = 8 * group_lines * i + below;
            const int col = 8 * j + 4 * right;
            if (row + lane / 4 < rows_ && col + lane % 4 < cols_)
              use(first[row * c.row_stride + col * c.col_stride], 4 * j + below / 4 + right, sum);
          });
        }
      };
      // The loads come before the stores, so that their latencies overlap.
      Scalar old[4 * lines_across] = {};
      if (c.epilogue.reads_source())
        for_each_element(
            [&](const Scalar& element, int e, const auto& /*sum*/) { old[e] = element; });
      for_each_element([&](Scalar& element, int e, const auto& sum) {
        element = c.epilogue(convert<Scalar>(sum), old[e]);
      });
    }
  }

 private:
  static constexpr int down = lines_down / group_lines;

  OBLONG_DEVICE static Slots slots_of(const Elements& x) {
    if constexpr (is_complex<Scalar>) {
      return {x[0].real(), x[0].imag()};
    } else {
      return {x[0], x[1]};
    }
  }

  DmmaStep<Scalar> step_;
  int rows_, cols_;
  double sums_[down][lines_across][4] = {};
};

}  // namespace oblong::detail
