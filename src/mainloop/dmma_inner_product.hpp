// An inner product's sums on the FP64 tensor cores.
#pragma once

#include "mainloop/dmma_strips.hpp"

namespace oblong::detail {

/// Sums the products of strips along k. A warp takes up to a quarter of the largest tile. If fewer
/// warps cover C, they take turns along k.
template <class ScalarType, int Threads, int Side>
class DmmaInnerProduct {
 public:
  using Scalar = ScalarType;
  using Scratch = DmmaStrips<Scalar>;
  static constexpr bool dmma = true;
  static constexpr int threads = Threads;
  using Copies = AsyncCopies<threads>;

  OBLONG_DEVICE DmmaInnerProduct(const Part<Scalar>& part, bool one_input, int rank)
      : part_(part),
        step_(part.a.conjugate, part.b.conjugate),
        one_input_(one_input),
        rank_(rank),
        across_(part.c.cols > warp_cols ? 2 : 1),
        turns_(warps / across_ / (part.c.rows > warp_rows ? 2 : 1)) {
    while (lines_ >= 2 * greater(part.c.rows, part.c.cols)) lines_ /= 2;
    const int warp = warp_of(rank);
    turn_ = warp % turns_;
    row_ = warp / turns_ / across_ * warp_rows;
    col_ = warp / turns_ % across_ * warp_cols;
  }

  OBLONG_DEVICE void add(const Strip<Scalar>& a, const Strip<Scalar>& b, int length) {
    const int line = lane_of(rank_) / 4 & (lines_ - 1);
    const int span = 8 / lines_ * step_k;
    const int first_k = turn_ * span + lane_of(rank_) / 4 / lines_ * step_k + rank_ % 4;
    const int rows = part_.c.rows - row_;
    const int cols = part_.c.cols - col_;
    const Scalar* from_a = &a.at(row_ + line, first_k);
    const Scalar* from_b = &b.at(col_ + line, first_k);
    const bool mirrored = one_input_ && row_ == col_;
    int left = length - first_k;
    OBLONG_NO_UNROLL
    for (int k = turn_ * span; k < length; k += turns_ * span) {
      // Lines beyond the edge are read as zeros.
      const auto read = [&](const Scalar* from, const Strip<Scalar>& strip, int lines, int group) {
        return read_slots(from + 8 * group * strip.line_step, strip.step,
                          8 * group + line < lines ? left : 0);
      };
      Slots columns[groups_across];
      RowSlots<Scalar> slots[groups_down];
      OBLONG_UNROLL
      for (int j = 0; j < groups_across; ++j) columns[j] = read(from_b, b, cols, j);
      OBLONG_UNROLL
      for (int i = 0; i < warp_rows / 8; ++i) {
        slots[i * 8 / group_rows].rows[i % (group_rows / 8)] = read(from_a, a, rows, i);
      }
      from_a += turns_ * span * a.step;
      from_b += turns_ * span * b.step;
      left -= turns_ * span;
      OBLONG_UNROLL
      for (int j = 0; j < groups_across; ++j) {
        if (j > 0 && 8 * j >= cols) break;
        OBLONG_UNROLL
        for (int i = 0; i < groups_down; ++i) {
          if (i * group_rows > 8 * j && mirrored) break;
          step_.add(sums_[i][j], slots[i], columns[j]);
        }
      }
    }
  }

  /// Called by the whole team, once no thread reads the strips.
  template <class Member>
  OBLONG_DEVICE void finish(const Member& team, Scratch& scratch) const {
    using Wide = typename Common<Scalar, double>::Type;
    using Sums = Wide[warps][warp_rows][warp_cols + 1];
    static_assert(sizeof(Sums) <= sizeof(Scratch));
    auto& sums = reinterpret_cast<Sums&>(scratch);
    OBLONG_UNROLL
    for (int group = 0; group < groups_down * groups_across; ++group) {
      const int i = group / groups_across;
      const int j = group % groups_across;
      const int row = i * group_rows + lane_of(rank_) / 4;
      const int col = 8 * j + rank_ % 4 * 2;
      for_each_sum<Scalar>(sums_[i][j], [&](int down, int right, const Wide& sum) {
        sums[rank_ / warp_size][row + down][col + right] = sum;
      });
    }
    team.team_barrier();

    const Block<Scalar>& c = part_.c;
    const bool down = c.row_stride < c.col_stride;
    for (int element = rank_; element < c.rows * c.cols; element += threads) {
      const int row = down ? element % c.rows : element / c.cols;
      const int col = down ? element / c.rows : element % c.cols;
      const bool mirrored = one_input_ && row > col;
      const int i = mirrored ? col : row;
      const int j = mirrored ? row : col;
      const int first = (i / warp_rows * across_ + j / warp_cols) * turns_;
      Wide sum{};
      for (int turn = 0; turn < turns_; ++turn) {
        for (int fold = 0; fold < 8; fold += lines_)
          sum += sums[first + turn][i % warp_rows + fold][j % warp_cols + fold];
      }
      sum = conjugate_if(mirrored && part_.a.conjugate != part_.b.conjugate, sum);
      finish_element(c.data[row * c.row_stride + col * c.col_stride], c.alpha, convert<Scalar>(sum),
                     c.beta);
    }
  }

 private:
  static constexpr int warps = threads / warp_size;
  static constexpr int groups_down = Side / 16, groups_across = Side / 8;
  static constexpr int group_rows = fragment_rows<Scalar>;
  static constexpr int warp_rows = groups_down * group_rows, warp_cols = groups_across * 8;
  static constexpr int step_k = dmma_step_k<Scalar>;

  const Part<Scalar>& part_;
  DmmaStep<Scalar> step_;
  bool one_input_;  // so that C mirrors, and only its upper triangle is summed
  int rank_, across_, turns_, turn_, row_, col_;
  // Of the eight lines in a group, so many are the strip's. The others repeat them further along k,
  // and the squares on the diagonal of the sums add up to C.
  int lines_ = 8;
  double sums_[groups_down][groups_across][4] = {};
};

}  // namespace oblong::detail
