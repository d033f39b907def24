// An inner product's main loop with plain multiply-adds, for every back end.
#pragma once

#include "kernels/common/panel_copies.hpp"
#include "kernels/fma/panels.hpp"

namespace oblong::detail {

/// Sums the products of panels along k. Each of `Lanes` lanes takes a square of C, and the lanes on
/// one square partition k. A host team's only thread plays all lanes.
template <class ScalarType, int Side, int Lanes, int Threads>
class FmaInnerProduct {
 public:
  using Scalar = ScalarType;
  using Copies = PlainCopies<Threads>;
  static constexpr PanelFormat format = fma_panels;
  static constexpr int threads = Threads;

 private:
  static constexpr int roles = Lanes / Threads;
  // Single precision is summed a panel at a time, and the panels in double.
  using Wide = Total<Scalar>;
  static constexpr bool widens = !std::is_same_v<Wide, Scalar>;

 public:
  using SharedStorage = FmaPanels<Scalar>;

  KOKKOS_FORCEINLINE_FUNCTION FmaInnerProduct(const WorkTile<Scalar>& work, bool /*one_input*/,
                                              int rank)
      : work_(work),
        across_((work.c.cols + Side - 1) / Side),
        squares_((work.c.rows + Side - 1) / Side * across_),
        partitions_(Lanes / squares_),
        rank_(rank) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(const Panel<Scalar>& a, const Panel<Scalar>& b, int length) {
    for (int role = 0; role < roles; ++role) {
      const int lane = rank_ * roles + role;
      const int square = lane / partitions_;
      if (square >= squares_) return;
      Scalar sums[Side * Side];
      OBLONG_UNROLL
      for (int i = 0; i < Side * Side; ++i)
        sums[i] = widens ? Scalar{} : convert<Scalar>(totals_[role][i]);
      OBLONG_NO_UNROLL
      for (int k = lane % partitions_; k < length; k += partitions_) {
        Scalar x[Side];
        Scalar y[Side];
        load(x, work_.a, a, square / across_ * Side, k);
        load(y, work_.b, b, square % across_ * Side, k);
        OBLONG_UNROLL
        for (int i = 0; i < Side * Side; ++i) multiply_add(sums[i], x[i / Side], y[i % Side]);
      }
      OBLONG_UNROLL
      for (int i = 0; i < Side * Side; ++i) {
        totals_[role][i] =
            widens ? totals_[role][i] + convert<Wide>(sums[i]) : convert<Wide>(sums[i]);
      }
    }
  }

  /// Called by the whole team, once no thread reads the panels.
  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Member& team, SharedStorage& smem,
                                          bool /*upper_only*/) const {
    const Panel<Scalar> sums{smem.cells, Lanes + 1, 1};
    OBLONG_UNROLL
    for (int row = 0; row < Side; ++row) {
      for (int role = 0; role < roles; ++role) {
        OBLONG_UNROLL
        for (int col = 0; col < Side; ++col) {
          sums.at(col, rank_ * roles + role) = convert<Scalar>(totals_[role][row * Side + col]);
        }
      }
      team.team_barrier();
      for (int i = rank_; i < squares_ * Side; i += Threads) finish(sums, i / Side, row, i % Side);
      team.team_barrier();
    }
  }

 private:
  // Lines beyond the edge repeat the last; their sums are never stored.
  KOKKOS_FORCEINLINE_FUNCTION static void load(Scalar (&values)[Side],
                                               const InputTile<Scalar>& input,
                                               const Panel<Scalar>& panel, int first, int k) {
    OBLONG_UNROLL
    for (int i = 0; i < Side; ++i) {
      values[i] = conjugate_if(input.conjugate, panel.at(lesser(first + i, input.lines - 1), k));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(const Panel<Scalar>& sums, int square, int down,
                                          int right) const {
    const OutputTile<Scalar>& c = work_.c;
    const int row = square / across_ * Side + down;
    const int col = square % across_ * Side + right;
    if (row >= c.rows || col >= c.cols) return;
    Wide sum{};
    for (int partition = 0; partition < partitions_; ++partition)
      sum += convert<Wide>(sums.at(right, square * partitions_ + partition));
    c.epilogue.store(c.data[row * c.row_stride + col * c.col_stride], convert<Scalar>(sum));
  }

  const WorkTile<Scalar>& work_;
  int across_, squares_, partitions_, rank_;
  Wide totals_[roles][Side * Side] = {};
};

}  // namespace oblong::detail
