// The fused pass of one or two real vectors, where tiles would be mostly padding. V stays in
// registers: some threads share each row, and only their parts of its update meet in shared memory.
#pragma once

#include "arch/reads.hpp"
#include "kernels/fused/sizes.hpp"
#include "kernels/fused/small_matrices.hpp"

namespace oblong::detail {

/// V holds `Basis`, and W has `S` columns of double.
template <class Basis, int S>
class SharedRowsPass {
 public:
  static constexpr Resources resources = shared_rows_resources(S);
  static constexpr int threads = resources.threads;

 private:
  /// A thread's share of V.
  static constexpr int rows = shared_rows_per_thread, cols = shared_row_bytes / sizeof(Basis);
  /// Its share of G: for its columns of V, and then for those of W.
  static constexpr int products = (cols + S) * S;
  using Share = Basis[rows][cols];

 public:
  struct SharedStorage {
    double of_v[most_sharers * cols][S];
    /// For a solve, the diagonal is that of the inverse.
    double of_w[S][S];
    union {
      struct {
        double parts[S][rows * threads + most_sharers];
        double w[S][rows * threads];
      } panel;
      double totals[products][threads / 2];
    };
  };

  explicit SharedRowsPass(const FusedJob<double>& job)
      : job_(job),
        v_(job.basis<Basis>()),
        sharers_(sharers_of(job.j * Index{sizeof(Basis)})),
        lanes_(threads / sharers_),
        by_rows_(v_.col_stride < v_.row_stride) {}

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    auto& shared = shared_storage<SharedStorage>(team);
    const int rank = team.team_rank();
    // Neighbouring threads read neighbours in memory.
    Place place{by_rows_ ? rank / sharers_ : rank % lanes_,
                by_rows_ ? rank % sharers_ : rank / lanes_};
    if (rank >= lanes_ * sharers_) place = {lanes_, 0};
    const bool updates = job_.update != BlockUpdate::none;
    if (updates) stage_coefficients(rank, shared);
    const Index m = rows_of(job_);
    const int panel_rows = rows * lanes_;
    const Index panels = (m + panel_rows - 1) / panel_rows;
    double totals[products] = {};
    OBLONG_NO_UNROLL
    for (Index turn = team.league_rank(); turn < panels; turn += team.league_size()) {
      const Index first = (job_.backwards ? panels - 1 - turn : turn) * panel_rows;
      const auto left = static_cast<int>(lesser<Index>(m - first, panel_rows));
      Share v;
      const bool has_lane = place.lane < lanes_;
      load_v(v, first, has_lane ? left : 0, place);
      stage_w(team, first, left, shared);
      if (updates) {
        if (has_lane) multiply(v, place, shared);
        team.team_barrier();
        OBLONG_NO_UNROLL
        for (int row = rank; row < left; row += threads) update(first, row, shared);
      }
      team.team_barrier();
      if (has_lane) project(totals, v, place, shared);
    }
    if (job_.partials != nullptr) finish(team, totals, place, shared);
  }

 private:
  /// A thread has every lanes_-th row of V from `lane` on, and every sharers_-th column from
  /// `sharer` on. A thread that is left over has no lane, and takes only rows of W.
  struct Place {
    int lane, sharer;
  };

  KOKKOS_FORCEINLINE_FUNCTION void stage_coefficients(int rank, SharedStorage& shared) const {
    OBLONG_UNROLL
    for (int col = 0; col < S; ++col) {
      if (rank < sharers_ * cols)
        shared.of_v[rank][col] = rank < job_.j ? coefficient_of(job_, rank, col) : 0;
      if (rank >= S) continue;
      shared.of_w[rank][col] = job_.update == BlockUpdate::solve && rank == col
                                   ? real_entry(job_.inverse, 1, col, col)
                                   : coefficient_of(job_, job_.j + rank, col);
    }
  }

  /// With zeros beyond the edges.
  KOKKOS_FORCEINLINE_FUNCTION void load_v(Share& v, Index first, int left,
                                          const Place& place) const {
    const Basis* column =
        v_.data + (first + place.lane) * v_.row_stride + place.sharer * v_.col_stride;
    OBLONG_UNROLL
    for (int k = 0; k < cols; ++k, column = settled(column + sharers_ * v_.col_stride)) {
      const int wanted = place.sharer + k * sharers_ < job_.j ? left - place.lane : 0;
      const Basis* at = column;
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i, at = settled(at + lanes_ * v_.row_stride))
        v[i][k] = i * lanes_ < wanted ? *at : 0;
    }
  }

  /// Its loads are under way with V's while the team finishes the panel before.
  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void stage_w(const Member& team, Index first, int left,
                                           SharedStorage& shared) const {
    const int rank = team.team_rank();
    const double* at = job_.w.data + (first + rank) * job_.w.row_stride;
    double w[rows][S];
    OBLONG_UNROLL
    for (int i = 0; i < rows; ++i, at = settled(at + threads * job_.w.row_stride)) {
      OBLONG_UNROLL
      for (int col = 0; col < S; ++col)
        w[i][col] = rank + i * threads < left ? at[col * job_.w.col_stride] : 0;
    }
    team.team_barrier();
    OBLONG_UNROLL
    for (int i = 0; i < rows * S; ++i) {
      if (i / S * threads < rows * lanes_)
        shared.panel.w[i % S][rank + i / S * threads] = w[i / S][i % S];
    }
  }

  /// The gap spreads the sharers over the banks.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int part_at(int sharer, int row) const {
    return sharer * (rows * lanes_ + 1) + row;
  }

  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Share& v, const Place& place,
                                            SharedStorage& shared) const {
    double sums[rows][S] = {};
    OBLONG_UNROLL
    for (int k = 0; k < cols; ++k) {
      OBLONG_UNROLL
      for (int i = 0; i < rows * S; ++i)
        sums[i / S][i % S] += v[i / S][k] * shared.of_v[place.sharer + k * sharers_][i % S];
    }
    OBLONG_UNROLL
    for (int i = 0; i < rows * S; ++i) {
      shared.panel.parts[i % S][part_at(place.sharer, place.lane + i / S * lanes_)] =
          sums[i / S][i % S];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void update(Index first, int row, SharedStorage& shared) const {
    double* at = job_.w.data + (first + row) * job_.w.row_stride;
    double x[S];
    const bool solves = job_.update == BlockUpdate::solve;
    double old[S];
    double sums[S] = {};
    for (int sharer = 0; sharer < sharers_; ++sharer) {
      OBLONG_UNROLL
      for (int col = 0; col < S; ++col) sums[col] += shared.panel.parts[col][part_at(sharer, row)];
    }
    OBLONG_UNROLL
    for (int col = 0; col < S; ++col) old[col] = x[col] = shared.panel.w[col][row];
    OBLONG_UNROLL
    for (int col = 0; col < S; ++col) {
      OBLONG_UNROLL
      for (int k = 0; k < S; ++k) {
        if (k != col) sums[col] += (solves ? x[k] : old[k]) * shared.of_w[k][col];
      }
      const double own = shared.of_w[col][col];
      x[col] = solves ? (x[col] + sums[col]) * own : x[col] * own + sums[col];
      at[col * job_.w.col_stride] = shared.panel.w[col][row] = x[col];
    }
  }

  /// A panel is summed apart, which keeps every sum short.
  KOKKOS_FORCEINLINE_FUNCTION void project(double (&totals)[products], const Share& v,
                                           const Place& place, const SharedStorage& shared) const {
    double w[rows][S];
    OBLONG_UNROLL
    for (int i = 0; i < rows * S; ++i)
      w[i / S][i % S] = shared.panel.w[i % S][place.lane + i / S * lanes_];
    OBLONG_UNROLL
    for (int k = 0; k < cols + S; ++k) {
      double sums[S] = {};
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i) {
        const double x = k < cols ? widened_again(v[i][k % cols]) : w[i][k % cols % S];
        OBLONG_UNROLL
        for (int col = 0; col < S; ++col) sums[col] += x * w[i][col];
      }
      OBLONG_UNROLL
      for (int col = 0; col < S; ++col) totals[k * S + col] += sums[col];
    }
  }

  /// The upper half of the lanes hands its totals to the lower, until one lane is left.
  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Member& team, double (&totals)[products],
                                          const Place& place, SharedStorage& shared) const {
    const auto hand_over = [&](bool wanted, int to) {
      team.team_barrier();
      OBLONG_UNROLL
      for (int e = 0; e < products; ++e) {
        if (wanted) shared.totals[e][to * sharers_ + place.sharer] = totals[e];
      }
      team.team_barrier();
    };
    OBLONG_NO_UNROLL
    for (int count = lanes_; count > 1; count -= count / 2) {
      const int kept = count - count / 2;
      hand_over(place.lane >= kept && place.lane < count, place.lane - kept);
      OBLONG_UNROLL
      for (int e = 0; e < products; ++e) {
        if (place.lane < count / 2)
          totals[e] += shared.totals[e][place.lane * sharers_ + place.sharer];
      }
    }
    hand_over(place.lane == 0, 0);
    write_partial(job_, team.league_rank(), team.team_rank(), threads, [&](int row, int col) {
      return row < job_.j ? shared.totals[row / sharers_ * S + col][row % sharers_]
                          : shared.totals[(cols + row - job_.j) * S + col][0];
    });
  }

  FusedJob<double> job_;
  RealMatrix<Basis> v_;
  int sharers_, lanes_;
  bool by_rows_;
};

}  // namespace oblong::detail
