// An inner product's sums with plain multiply-adds, for every back end.
#pragma once

#include "tile/strip_copies.hpp"

namespace oblong::detail {

/// Sums the products of strips along k. Each of `Lanes` lanes takes a square of C and, with the
/// other lanes on that square, turns along k. A host team's only thread plays all lanes.
template <class ScalarType, int Side, int Lanes, int Threads>
class FmaInnerProduct {
 public:
  using Scalar = ScalarType;
  using Copies = PlainCopies<Threads>;
  static constexpr bool dmma = false;
  static constexpr int threads = Threads;

 private:
  static constexpr int roles = Lanes / Threads;
  // Single precision is summed a strip at a time, and the strips in double.
  using Wide = Total<Scalar>;
  static constexpr bool widens = !std::is_same_v<Wide, Scalar>;

 public:
  using Scratch = FmaStrips<Scalar>;

  KOKKOS_FORCEINLINE_FUNCTION FmaInnerProduct(const Part<Scalar>& part, bool /*one_input*/,
                                              int rank)
      : part_(part),
        across_((part.c.cols + Side - 1) / Side),
        squares_((part.c.rows + Side - 1) / Side * across_),
        turns_(Lanes / squares_),
        rank_(rank) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(const Strip<Scalar>& a, const Strip<Scalar>& b, int length) {
    for (int role = 0; role < roles; ++role) {
      const int lane = rank_ * roles + role;
      const int square = lane / turns_;
      if (square >= squares_) return;
      Scalar sums[Side * Side];
      OBLONG_UNROLL
      for (int i = 0; i < Side * Side; ++i)
        sums[i] = widens ? Scalar{} : convert<Scalar>(totals_[role][i]);
      OBLONG_NO_UNROLL
      for (int k = lane % turns_; k < length; k += turns_) {
        Scalar x[Side];
        Scalar y[Side];
        load(x, part_.a, a, square / across_ * Side, k);
        load(y, part_.b, b, square % across_ * Side, k);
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

  /// Called by the whole team, once no thread reads the strips.
  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Member& team, Scratch& scratch,
                                          bool /*upper_only*/) const {
    const Strip<Scalar> sums{scratch.cells, Lanes + 1, 1};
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
  KOKKOS_FORCEINLINE_FUNCTION static void load(Scalar (&values)[Side], const Window<Scalar>& window,
                                               const Strip<Scalar>& strip, int first, int k) {
    OBLONG_UNROLL
    for (int i = 0; i < Side; ++i) {
      values[i] = conjugate_if(window.conjugate, strip.at(lesser(first + i, window.lines - 1), k));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(const Strip<Scalar>& sums, int square, int down,
                                          int right) const {
    const Block<Scalar>& c = part_.c;
    const int row = square / across_ * Side + down;
    const int col = square % across_ * Side + right;
    if (row >= c.rows || col >= c.cols) return;
    Wide sum{};
    for (int turn = 0; turn < turns_; ++turn)
      sum += convert<Wide>(sums.at(right, square * turns_ + turn));
    finish_element(c.data[row * c.row_stride + col * c.col_stride], c.alpha, convert<Scalar>(sum),
                   c.beta);
  }

  const Part<Scalar>& part_;
  int across_, squares_, turns_, rank_;
  Wide totals_[roles][Side * Side] = {};
};

}  // namespace oblong::detail
