// An update's products on the FP64 tensor cores.
#pragma once

#include "kernels/dmma/panels.hpp"
#include "kernels/dmma/sizes.hpp"

namespace oblong::detail {

/// Multiplies panels of A's columns by a B that stays in registers, which leaves all of shared
/// memory to the panels. The instructions compute C' = B' A', each warp for some columns of B.
template <class ScalarType, int Threads, int Depth, class A>
class DmmaUpdate {
 public:
  using Scalar = ScalarType;
  using SharedStorage = DmmaPanels<Scalar>;
  static constexpr PanelFormat format = dmma_panels;
  static constexpr int threads = Threads;
  using Copies = AsyncCopies<threads>;

  OBLONG_DEVICE DmmaUpdate(const WorkTile<Scalar, A>& work, SharedStorage& /*smem*/, int rank)
      : work_(work), step_(work.b.conjugate, work.a.conjugate), lane_(lane_of(rank)) {
    const InputTile<Scalar>& b = work.b;
    const int across = b.lines <= warp_cols ? 1 : b.lines <= 2 * warp_cols ? 2 : 4;
    const int warp = warp_of(rank);
    col_ = warp % across * warp_cols;
    first_row_ = warp / across * warp_rows;
    row_step_ = threads / warp_size / across * warp_rows;
    OBLONG_UNROLL
    for (int half = 0; half < warp_cols / 8; ++half) {
      const int col = col_ + (folds ? 0 : 8 * half) + lane_ / 4;
      const Scalar* line = b.data + lesser(col, b.lines - 1) * b.line_stride;
      OBLONG_UNROLL
      for (int i = 0; i < held_steps; ++i) {
        const int k = (i + (folds ? half * held_steps : 0)) * step_k + first_k();
        b_[i].rows[half] = read_slots<Scalar>(line + k * b.k_stride, b.k_stride, b.k - k, gap());
      }
    }
  }

  /// Finishes the first `rows` of C's panel, and may write on to a multiple of 16.
  OBLONG_DEVICE void multiply(const Panel<A>& a, const Panel<Scalar>& c, int rows) const {
    if (col_ >= work_.c.cols) return;
    !work_.c.epilogue.reads_source() ? multiply<false>(a, c, rows) : multiply<true>(a, c, rows);
  }

 private:
  // In this order, neither reading A's panel nor writing C's meets a bank conflict.
  OBLONG_DEVICE static int row_in_slot(int slot) { return slot ^ slot >> 2; }

  // Floats that run along a panel avoid bank conflicts only if a lane takes two neighbours in k.
  [[nodiscard]] OBLONG_DEVICE bool takes_pairs() const {
    return std::is_same_v<A, float> && !is_complex<Scalar> &&
           work_.a.line_stride <= work_.a.k_stride;
  }
  [[nodiscard]] OBLONG_DEVICE int first_k() const { return lane_ % 4 * (takes_pairs() ? 2 : 1); }
  [[nodiscard]] OBLONG_DEVICE int gap() const { return takes_pairs() ? 1 : 4; }

  OBLONG_DEVICE static void swap_columns(double (&sums)[4]) {
    const double first[] = {sums[0], sums[1]};
    OBLONG_UNROLL
    for (int i = 0; i < 2; ++i) {
      sums[i] = sums[2 + i];
      sums[2 + i] = first[i];
    }
  }

  template <bool ReadsC>
  OBLONG_DEVICE void multiply(const Panel<A>& a, const Panel<Scalar>& c, int rows) const {
    const int depth = work_.a.k;
    const A* from = &a.at(first_k(), first_row_ + row_in_slot(lane_ / 4));
    const int row = row_in_slot(lane_ % 4 * 2);
    const int other_row = row_in_slot(lane_ % 4 * 2 + 1) - row;
    Scalar* to = &c.at(col_ + lane_ / 4, first_row_ + row);
    const int cols = work_.c.cols - col_ - lane_ / 4;
    OBLONG_NO_UNROLL
    for (int left = rows - first_row_; left > 0; left -= row_step_) {
      double sums[halves][4] = {};
      Slots next[halves];
      const auto read = [&](int step) {
        OBLONG_UNROLL
        for (int half = 0; half < halves; ++half) {
          next[half] = read_slots<Scalar>(from + step * step_k * a.line_step + 8 * half * a.step,
                                          a.line_step, depth - first_k() - step * step_k, gap());
        }
      };
      read(0);
      OBLONG_UNROLL
      for (int step = 0; step < steps; ++step) {
        if (step > 0 && step * step_k >= depth) break;
        const Slots at_hand[halves] = {next[0], next[1]};
        if (step + 1 < steps) read(step + 1);
        OBLONG_UNROLL
        for (int half = 0; half < halves; ++half) {
          if (step == held_steps) swap_columns(sums[half]);
          step_.add(sums[half], b_[step % held_steps], at_hand[half]);
        }
      }
      OBLONG_UNROLL
      for (int half = 0; half < halves; ++half) {
        if (folds) swap_columns(sums[half]);
        Scalar results[4];
        const auto cell = [&](int right, int down) -> Scalar& {
          return to[right * c.line_step + (8 * half + down * other_row) * c.step];
        };
        for_each_sum<Scalar>(sums[half], [&](int right, int down, const auto& sum) {
          Scalar& result = results[right / 4 + down];
          result = work_.c.epilogue.product_term(convert<Scalar>(sum));
          if (ReadsC)
            result += work_.c.epilogue.source_term(right < cols ? cell(right, down) : Scalar{});
        });
        for_each_sum<Scalar>(sums[half], [&](int right, int down, const auto& /*sum*/) {
          if (right < cols) cell(right, down) = results[right / 4 + down];
        });
      }
      from += row_step_ * a.step;
      to += row_step_ * c.step;
    }
  }

  static constexpr int halves = 2, warp_rows = 8 * halves, warp_cols = fragment_rows<Scalar>;
  static constexpr int step_k = dmma_step_k<Scalar>;
  static constexpr int steps = Depth / step_k;
  /// Whether the second half of k takes the registers of B's second eight columns. The sums change
  /// places when it starts.
  static constexpr bool folds = Depth > deepest_wide_update;
  static constexpr int held_steps = folds ? steps / 2 : steps;

  const WorkTile<Scalar, A>& work_;
  DmmaStep<Scalar> step_;
  int lane_, col_, first_row_, row_step_;
  RowSlots<Scalar> b_[held_steps];
};

}  // namespace oblong::detail
