// A thread's accumulators in the multiply-add main loop. A GPU thread is one lane; a host team's
// only thread plays them one after another, so both share every index.
#pragma once

#include "kernels/common/epilogue.hpp"
#include "kernels/common/fma_lanes.hpp"
#include "kernels/common/shared_tile.hpp"

namespace oblong::detail {

/// They start from zero.
template <class Scalar, int M, int N, int K, int KPartitions, int Threads>
class FmaAccumulators {
  using Lanes = FmaLanes<Scalar, M, N, KPartitions>;
  static constexpr int roles = fma_lanes / Threads;  // lanes that one thread plays
  static constexpr int vec = Lanes::vec, rows = Lanes::rows, cols = Lanes::cols;
  static constexpr bool both_ways = stores_both_ways({M, N, K});
  static_assert(K % KPartitions == 0 && fma_lanes % Threads == 0);

 public:
  using SharedTileA = SharedTile<Scalar, M, K>;
  using SharedTileB = SharedTile<Scalar, N, K>;
  /// One row of each lane's accumulators.
  using Exchange = Scalar[KPartitions][Lanes::down][N];

  /// The shared tiles hold padding from `k` on, which only a GPU, where it is zeros, may multiply.
  /// `SkipsZeros` is for a k that often ends early.
  template <bool SkipsZeros = false>
  KOKKOS_FORCEINLINE_FUNCTION void add_product(const SharedTileA& a, const SharedTileB& b, int k,
                                               const OutputTile<Scalar>& c, int rank) {
    for (int role = 0; role < roles; ++role) {
      const int lane = rank * roles + role;
      if (is_idle(lane, c)) continue;
      // A copy, so that a host compiler knows the sums are not in the shared tiles.
      Lane sums = lanes_[role];
      const int partition = Lanes::partition_of(lane);
      if (roles > 1 || (SkipsZeros && k < K)) {
        OBLONG_NO_UNROLL
        for (int at = partition; at < lesser(k, K); at += KPartitions)
          add_term(sums, a, b, at, lane);
      } else {
        OBLONG_UNROLL
        for (int at = 0; at < K; at += KPartitions) add_term(sums, a, b, at + partition, lane);
      }
      lanes_[role] = sums;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(const FmaAccumulators& other) {
    for (int role = 0; role < roles; ++role) {
      OBLONG_UNROLL
      for (int i = 0; i < rows * cols; ++i)
        lanes_[role].at(i / cols, i % cols) += other.lanes_[role].at(i / cols, i % cols);
    }
  }

  /// For one partition of k.
  KOKKOS_FORCEINLINE_FUNCTION void finish(const OutputTile<Scalar>& c, int rank) {
    for (int role = 0; role < roles; ++role) {
      const int lane = rank * roles + role;
      if (is_idle(lane, c)) continue;
      if (both_ways && c.row_stride < c.col_stride) {
        finish_down(lanes_[role], c.transposed(), lane);
        continue;
      }
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i) {
        finish_vectors<Lanes::across * vec, Fit::any>(c, Lanes::row_of(lane, i),
                                                      Lanes::col_of(lane, 0), lanes_[role].vecs[i]);
      }
    }
  }

  /// Adds the partitions of k in a fixed order. All threads of the group must call.
  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const OutputTile<Scalar>& c, const Group& group,
                                          Exchange& exchange) const {
    OBLONG_UNROLL
    for (int i = 0; i < rows; ++i) {
      group.barrier();
      for (int role = 0; role < roles; ++role) {
        const int lane = group.rank() * roles + role;
        OBLONG_UNROLL
        for (int j = 0; j < cols; ++j) {
          exchange[Lanes::partition_of(lane)][Lanes::place_down(lane)][Lanes::col_of(lane, j)] =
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
        for (const auto& partition : exchange)
          sum += convert<Total<Scalar>>(partition[cell / N][col]);
        c.epilogue.store(c.data[row * c.row_stride + col * c.col_stride], convert<Scalar>(sum));
      }
    }
  }

 private:
  struct Lane {
    Vec128<Scalar> vecs[rows][cols / vec];

    KOKKOS_FORCEINLINE_FUNCTION Scalar& at(int i, int j) { return vecs[i][j / vec].at[j % vec]; }
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Scalar& at(int i, int j) const {
      return vecs[i][j / vec].at[j % vec];
    }
  };

  /// A thread that plays many lanes saves the time of those beyond a narrow C. Their zeros must not
  /// meet an infinite alpha either.
  KOKKOS_FORCEINLINE_FUNCTION static bool is_idle(int lane, const OutputTile<Scalar>& c) {
    return roles > 1 && (Lanes::row_of(lane, 0) >= c.rows || Lanes::col_of(lane, 0) >= c.cols);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add_term(Lane& sums, const SharedTileA& a,
                                                   const SharedTileB& b, int k, int lane) {
    Vec128<Scalar> row[cols / vec];
    OBLONG_UNROLL
    for (int j = 0; j < cols; j += vec) row[j / vec] = b.vec(k, Lanes::col_of(lane, j));
    OBLONG_UNROLL
    for (int first = 0; first < rows; first += vec) {
      const Vec128<Scalar> column = a.vec(k, Lanes::row_of(lane, first));
      OBLONG_UNROLL
      for (int i = 0; i < vec; ++i) {
        OBLONG_UNROLL
        for (int j = 0; j < cols / vec; ++j)
          add_multiple(sums.vecs[first + i][j], column.at[i], row[j]);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void finish_down(const Lane& sums,
                                                      const OutputTile<Scalar>& transposed,
                                                      int lane) {
    OBLONG_UNROLL
    for (int j = 0; j < cols; ++j) {
      Vec128<Scalar> column[rows / vec];
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i) column[i / vec].at[i % vec] = sums.at(i, j);
      finish_vectors<Lanes::down * vec, Fit::any>(transposed, Lanes::col_of(lane, j),
                                                  Lanes::row_of(lane, 0), column);
    }
  }

  Lane lanes_[roles] = {};
};

}  // namespace oblong::detail
