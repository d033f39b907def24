// A thread's sums in the multiply-add main loop. A GPU thread is one lane; a host team's only
// thread plays them all in turn, so both share every index.
#pragma once

#include "tile/epilogue.hpp"
#include "tile/fma_lanes.hpp"
#include "tile/slab.hpp"

namespace oblong::detail {

/// They start from zero.
template <class Scalar, int M, int N, int K, int Turns, int Threads>
class FmaSums {
  using Lanes = FmaLanes<Scalar, M, N, Turns>;
  static constexpr int roles = fma_lanes / Threads;  // lanes that one thread plays
  static constexpr int quad = Lanes::quad, rows = Lanes::rows, cols = Lanes::cols;
  static constexpr bool both_ways = stores_both_ways({M, N, K});
  static_assert(K % Turns == 0 && fma_lanes % Threads == 0);

 public:
  using SlabA = Slab<Scalar, M, K>;
  using SlabB = Slab<Scalar, N, K>;
  /// One row of each lane's sums.
  using Exchange = Scalar[Turns][Lanes::down][N];

  /// The slabs hold padding from `k` on, which only a GPU, where it is zeros, may multiply.
  /// `SkipsZeros` is for a k that often ends early.
  template <bool SkipsZeros = false>
  KOKKOS_FORCEINLINE_FUNCTION void add_product(const SlabA& a, const SlabB& b, int k,
                                               const Block<Scalar>& c, int rank) {
    for (int role = 0; role < roles; ++role) {
      const int lane = rank * roles + role;
      if (is_idle(lane, c)) continue;
      // A copy, so that a host compiler knows the sums are not in the slabs.
      Lane sums = lanes_[role];
      const int turn = Lanes::turn_of(lane);
      if (roles > 1 || (SkipsZeros && k < K)) {
        OBLONG_NO_UNROLL
        for (int at = turn; at < lesser(k, K); at += Turns) add_term(sums, a, b, at, lane);
      } else {
        OBLONG_UNROLL
        for (int at = 0; at < K; at += Turns) add_term(sums, a, b, at + turn, lane);
      }
      lanes_[role] = sums;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(const FmaSums& other) {
    for (int role = 0; role < roles; ++role) {
      OBLONG_UNROLL
      for (int i = 0; i < rows * cols; ++i)
        lanes_[role].at(i / cols, i % cols) += other.lanes_[role].at(i / cols, i % cols);
    }
  }

  /// Where lanes take no turns.
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Block<Scalar>& c, int rank) {
    for (int role = 0; role < roles; ++role) {
      const int lane = rank * roles + role;
      if (is_idle(lane, c)) continue;
      if (both_ways && c.row_stride < c.col_stride) {
        finish_down(lanes_[role], c.transposed(), lane);
        continue;
      }
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i) {
        finish_quads<Lanes::across * quad, Fit::any>(c, Lanes::row_of(lane, i),
                                                     Lanes::col_of(lane, 0), lanes_[role].quads[i]);
      }
    }
  }

  /// Adds the turns in a fixed order. All threads of the group must call.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Block<Scalar>& c, const Group& group,
                                          Exchange& exchange) const {
    OBLONG_UNROLL
    for (int i = 0; i < rows; ++i) {
      group.barrier();
      for (int role = 0; role < roles; ++role) {
        const int lane = group.rank() * roles + role;
        OBLONG_UNROLL
        for (int j = 0; j < cols; ++j) {
          exchange[Lanes::turn_of(lane)][Lanes::place_down(lane)][Lanes::col_of(lane, j)] =
              lanes_[role].at(i, j);
        }
      }
      group.barrier();
      OBLONG_NO_UNROLL
      for (int cell = group.rank(); cell < Lanes::down * N; cell += Threads) {
        const int row = Lanes::row_at(cell / N, i);
        const int col = cell % N;
        if (row >= c.rows || col >= c.cols) continue;
        Total<Scalar> sum{};
        for (const auto& turn : exchange) sum += convert<Total<Scalar>>(turn[cell / N][col]);
        finish_element(c.data[row * c.row_stride + col * c.col_stride], c.alpha,
                       convert<Scalar>(sum), c.beta);
      }
    }
  }

 private:
  struct Lane {
    Quad<Scalar> quads[rows][cols / quad];

    KOKKOS_FORCEINLINE_FUNCTION Scalar& at(int i, int j) { return quads[i][j / quad].at[j % quad]; }
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Scalar& at(int i, int j) const {
      return quads[i][j / quad].at[j % quad];
    }
  };

  /// A thread that plays many lanes saves the time of those beyond a narrow C. Their zeros must not
  /// meet an infinite alpha either.
  KOKKOS_FORCEINLINE_FUNCTION static bool is_idle(int lane, const Block<Scalar>& c) {
    return roles > 1 && (Lanes::row_of(lane, 0) >= c.rows || Lanes::col_of(lane, 0) >= c.cols);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add_term(Lane& sums, const SlabA& a, const SlabB& b,
                                                   int k, int lane) {
    Quad<Scalar> row[cols / quad];
    OBLONG_UNROLL
    for (int j = 0; j < cols; j += quad) row[j / quad] = b.quad(k, Lanes::col_of(lane, j));
    OBLONG_UNROLL
    for (int first = 0; first < rows; first += quad) {
      const Quad<Scalar> column = a.quad(k, Lanes::row_of(lane, first));
      OBLONG_UNROLL
      for (int i = 0; i < quad; ++i) {
        OBLONG_UNROLL
        for (int j = 0; j < cols / quad; ++j)
          add_multiple(sums.quads[first + i][j], column.at[i], row[j]);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void finish_down(const Lane& sums,
                                                      const Block<Scalar>& transposed, int lane) {
    OBLONG_UNROLL
    for (int j = 0; j < cols; ++j) {
      Quad<Scalar> column[rows / quad];
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i) column[i / quad].at[i % quad] = sums.at(i, j);
      finish_quads<Lanes::down * quad, Fit::any>(transposed, Lanes::col_of(lane, j),
                                                 Lanes::row_of(lane, 0), column);
    }
  }

  Lane lanes_[roles] = {};
};

}  // namespace oblong::detail
