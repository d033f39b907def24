// An inner product's sums on the FP64 tensor cores.
#pragma once

#include "arch/reads.hpp"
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
    pace_ = turns_;
    if (shares_corner() && row_ != col_) {
      if (row_ > col_) turn_ += turns_;
      pace_ *= 2;
      row_ = 0;
      col_ = warp_cols;
    }
  }

  OBLONG_DEVICE void add(const Strip<Scalar>& a, const Strip<Scalar>& b, int length) {
    const bool diagonal = one_input_ && row_ == col_;
    diagonal ? add<true>(a, b, length) : add<false>(a, b, length);
  }

  /// Called by the whole team, once no thread reads the strips.
  template <class Member>
  OBLONG_DEVICE void finish(const Member& team, Scratch& scratch, bool upper_only) const {
    using Wide = Total<Scalar>;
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

    // A thread keeps its place along C's memory, and takes every `pace`-th line.
    const Block<Scalar>& c = part_.c;
    const bool down = c.row_stride < c.col_stride;
    const int length = down ? c.rows : c.cols;
    const int along = rank_ % length;
    const int pace = threads / length;
    const int lines = rank_ < pace * length ? (down ? c.cols : c.rows) : 0;
    // A batch's loads come before its additions, so that their latencies overlap.
    constexpr int batch = 4;
    OBLONG_NO_UNROLL
    for (int line = rank_ / length; line < lines; line += batch * pace) {
      const Wide* first[batch];
      int turns[batch];
      OBLONG_UNROLL
      for (int e = 0; e < batch; ++e) {
        const int other = line + e * pace;
        const bool below = one_input_ && (down ? along > other : other > along);
        const auto i = static_cast<unsigned>(down != below ? along : other);
        const auto j = static_cast<unsigned>(down != below ? other : along);
        const int square = i / warp_rows * across_ + j / warp_cols;
        first[e] = &sums[square * turns_ & (warps - 1)][i % warp_rows][j % warp_cols];
        turns[e] = other >= lines || (below && upper_only) ? 0
                   : shares_corner() && square == 1        ? 2 * turns_
                                                           : turns_;
      }
      Wide totals[batch] = {};
      OBLONG_NO_UNROLL
      for (int turn = 0; turn < (shares_corner() ? 2 : 1) * turns_; ++turn) {
        OBLONG_NO_UNROLL
        for (int fold = 0; fold < 8; fold += lines_) {
          OBLONG_UNROLL
          for (int e = 0; e < batch; ++e) {
            if (turn < turns[e])
              totals[e] += first[e][(turn * warp_rows + fold) * (warp_cols + 1) + fold];
          }
        }
      }
      OBLONG_UNROLL
      for (int e = 0; e < batch; ++e) {
        if (turns[e] == 0) continue;
        const int row = down ? along : line + e * pace;
        const int col = down ? line + e * pace : along;
        const bool flips = one_input_ && row > col && part_.a.conjugate != part_.b.conjugate;
        finish_element(c.data[row * c.row_stride + col * c.col_stride], c.alpha,
                       convert<Scalar>(conjugate_if(flips, totals[e])), c.beta);
      }
    }
  }

 private:
  static constexpr int warps = threads / warp_size;
  static constexpr int groups_down = Side / 16, groups_across = Side / 8;
  static constexpr int group_rows = fragment_rows<Scalar>;
  static constexpr int warp_rows = groups_down * group_rows, warp_cols = groups_across * 8;
  static constexpr int step_k = dmma_step_k<Scalar>;

  // On the diagonal of a C that mirrors, the rows are the columns.
  template <bool Diagonal>
  OBLONG_DEVICE void add(const Strip<Scalar>& a, const Strip<Scalar>& b, int length) {
    const int line = lane_of(rank_) / 4 & (lines_ - 1);
    const int span = 8 / lines_ * step_k;
    const int lane_k = lane_of(rank_) / 4 / lines_ * step_k + rank_ % 4;
    const int cols = part_.c.cols - col_;
    // Lines beyond the edge repeat the last; their sums are never stored.
    const auto byte_of = [&](const Strip<Scalar>& strip, int wanted, int lines) {
      return settled((lesser(wanted, lines - 1) * strip.line_step + lane_k * strip.step) *
                     sizeof(Scalar));
    };
    unsigned rows_at[warp_rows / 8];
    unsigned cols_at[groups_across];
    OBLONG_UNROLL
    for (int i = 0; i < warp_rows / 8; ++i)
      rows_at[i] = byte_of(a, row_ + 8 * i + line, part_.c.rows);
    OBLONG_UNROLL
    for (int j = 0; j < groups_across; ++j)
      cols_at[j] = byte_of(b, col_ + 8 * j + line, part_.c.cols);

    const auto add_step = [&](int k, int left) {
      Slots columns[groups_across];
      RowSlots<Scalar> slots[groups_down];
      OBLONG_UNROLL
      for (int j = 0; j < groups_across; ++j)
        columns[j] = read_slots(&at_byte(b.cells + k * b.step, cols_at[j]), b.step, left);
      OBLONG_UNROLL
      for (int i = 0; i < warp_rows / 8; ++i) {
        slots[i * 8 / group_rows].rows[i % (group_rows / 8)] =
            Diagonal ? columns[i]
                     : read_slots(&at_byte(a.cells + k * a.step, rows_at[i]), a.step, left);
      }
      OBLONG_UNROLL
      for (int j = 0; j < groups_across; ++j) {
        if (j > 0 && 8 * j >= cols) break;
        OBLONG_UNROLL
        for (int i = 0; i < groups_down; ++i) {
          if (!Diagonal || i * group_rows <= 8 * j) step_.add(sums_[i][j], slots[i], columns[j]);
        }
      }
    };
    int k = turn_ * span;
    OBLONG_NO_UNROLL
    for (; k + span <= length; k += pace_ * span) add_step(k, step_k);
    if (k < length) add_step(k, length - k - lane_k);
  }

  // If C mirrors, the warps of its lower left quarter take turns at the upper right one.
  [[nodiscard]] OBLONG_DEVICE bool shares_corner() const {
    return warp_rows == warp_cols && one_input_ && across_ == 2;
  }

  const Part<Scalar>& part_;
  DmmaStep<Scalar> step_;
  bool one_input_;  // so that C mirrors, and only its upper triangle is summed
  int rank_, across_, turns_, turn_, pace_, row_, col_;
  // Of the eight lines in a group, so many are the strip's. The others repeat them further along k,
  // and the squares on the diagonal of the sums add up to C.
  int lines_ = 8;
  double sums_[groups_down][groups_across][4] = {};
};

}  // namespace oblong::detail
