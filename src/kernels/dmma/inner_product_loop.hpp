// An inner product's main loop on the FP64 tensor cores.
#pragma once

#include "arch/reads.hpp"
#include "kernels/dmma/panels.hpp"

namespace oblong::detail {

/// Sums the products of panels along k. A warp takes up to a quarter of the largest tile. If fewer
/// warps cover C, k is partitioned among them.
template <class ScalarType, int Threads, int Side, class A>
class DmmaInnerProduct {
 public:
  using Scalar = ScalarType;
  using SharedStorage = DmmaPanels<Scalar>;
  static constexpr PanelFormat format = dmma_panels;
  static constexpr int threads = Threads;
  using Copies = AsyncCopies<threads>;

  OBLONG_DEVICE DmmaInnerProduct(const WorkTile<Scalar, A>& work, bool one_input, int rank)
      : work_(work),
        step_(work.a.conjugate, work.b.conjugate),
        one_input_(one_input),
        rank_(rank),
        across_(work.c.cols > warp_cols ? 2 : 1),
        partitions_(warps / across_ / (work.c.rows > warp_rows ? 2 : 1)) {
    while (lines_ >= 2 * greater(work.c.rows, work.c.cols)) lines_ /= 2;
    const int warp = warp_of(rank);
    partition_ = warp % partitions_;
    row_ = warp / partitions_ / across_ * warp_rows;
    col_ = warp / partitions_ % across_ * warp_cols;
    pace_ = partitions_;
    if (shares_corner() && row_ != col_) {
      if (row_ > col_) partition_ += partitions_;
      pace_ *= 2;
      row_ = 0;
      col_ = warp_cols;
    }
  }

  OBLONG_DEVICE void add(const Panel<A>& a, const Panel<Scalar>& b, int length) {
    const bool diagonal = std::is_same_v<A, Scalar> && one_input_ && row_ == col_;
    diagonal ? add<true>(a, b, length) : add<false>(a, b, length);
  }

  /// Called by the whole team, once no thread reads the panels.
  template <class Member>
  OBLONG_DEVICE void finish(const Member& team, SharedStorage& smem, bool upper_only) const {
    using Wide = Total<Scalar>;
    using SharedAccumulators = Wide[warps][warp_rows][warp_cols + 1];
    static_assert(sizeof(SharedAccumulators) <= sizeof(SharedStorage));
    auto& sums = reinterpret_cast<SharedAccumulators&>(smem);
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
    const OutputTile<Scalar>& c = work_.c;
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
      int partitions[batch];
      OBLONG_UNROLL
      for (int e = 0; e < batch; ++e) {
        const int other = line + e * pace;
        const bool below = one_input_ && (down ? along > other : other > along);
        const auto i = static_cast<unsigned>(down != below ? along : other);
        const auto j = static_cast<unsigned>(down != below ? other : along);
        const int square = i / warp_rows * across_ + j / warp_cols;
        first[e] = &sums[square * partitions_ & (warps - 1)][i % warp_rows][j % warp_cols];
        partitions[e] = other >= lines || (below && upper_only) ? 0
                        : shares_corner() && square == 1        ? 2 * partitions_
                                                                : partitions_;
      }
      Wide totals[batch] = {};
      OBLONG_NO_UNROLL
      for (int partition = 0; partition < (shares_corner() ? 2 : 1) * partitions_; ++partition) {
        OBLONG_NO_UNROLL
        for (int fold = 0; fold < 8; fold += lines_) {
          OBLONG_UNROLL
          for (int e = 0; e < batch; ++e) {
            if (partition < partitions[e])
              totals[e] += first[e][(partition * warp_rows + fold) * (warp_cols + 1) + fold];
          }
        }
      }
      OBLONG_UNROLL
      for (int e = 0; e < batch; ++e) {
        if (partitions[e] == 0) continue;
        const int row = down ? along : line + e * pace;
        const int col = down ? line + e * pace : along;
        const bool flips = one_input_ && row > col && work_.a.conjugate != work_.b.conjugate;
        c.epilogue.store(c.data[row * c.row_stride + col * c.col_stride],
                         convert<Scalar>(conjugate_if(flips, totals[e])));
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
  OBLONG_DEVICE void add(const Panel<A>& a, const Panel<Scalar>& b, int length) {
    const int line = lane_of(rank_) / 4 & (lines_ - 1);
    const int span = 8 / lines_ * step_k;
    const int lane_k = lane_of(rank_) / 4 / lines_ * step_k + rank_ % 4;
    const int cols = work_.c.cols - col_;
    // Lines beyond the edge repeat the last; their sums are never stored.
    const auto byte_of = [&](const auto& panel, int wanted, int lines) {
      return settled((lesser(wanted, lines - 1) * panel.line_step + lane_k * panel.step) *
                     sizeof(*panel.cells));
    };
    unsigned rows_at[warp_rows / 8];
    unsigned cols_at[groups_across];
    OBLONG_UNROLL
    for (int i = 0; i < warp_rows / 8; ++i)
      rows_at[i] = byte_of(a, row_ + 8 * i + line, work_.c.rows);
    OBLONG_UNROLL
    for (int j = 0; j < groups_across; ++j)
      cols_at[j] = byte_of(b, col_ + 8 * j + line, work_.c.cols);

    const auto add_step = [&](int k, int left) {
      Slots columns[groups_across];
      RowSlots<Scalar> slots[groups_down];
      OBLONG_UNROLL
      for (int j = 0; j < groups_across; ++j)
        columns[j] = read_slots<Scalar>(&at_byte(b.cells + k * b.step, cols_at[j]), b.step, left);
      OBLONG_UNROLL
      for (int i = 0; i < warp_rows / 8; ++i) {
        slots[i * 8 / group_rows].rows[i % (group_rows / 8)] =
            Diagonal ? columns[i]
                     : read_slots<Scalar>(&at_byte(a.cells + k * a.step, rows_at[i]), a.step, left);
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
    int k = partition_ * span;
    OBLONG_NO_UNROLL
    for (; k + span <= length; k += pace_ * span) add_step(k, step_k);
    if (k < length) add_step(k, length - k - lane_k);
  }

  // If C mirrors, the warps of its lower left quarter take more partitions of k of the upper right
  // one.
  [[nodiscard]] OBLONG_DEVICE bool shares_corner() const {
    return warp_rows == warp_cols && one_input_ && across_ == 2;
  }

  const WorkTile<Scalar, A>& work_;
  DmmaStep<Scalar> step_;
  bool one_input_;  // so that C mirrors, and only its upper triangle is summed
  int rank_, across_, partitions_, partition_, pace_, row_, col_;
  // Of the eight lines in a group, so many are the panel's. The others repeat them further along k,
  // and the squares on the diagonal of the sums add up to C.
  int lines_ = 8;
  double sums_[groups_down][groups_across][4] = {};
};

}  // namespace oblong::detail
