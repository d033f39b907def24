// The fused pass over a few real columns, where tiles would be mostly padding. A thread keeps some
// rows in registers.
#pragma once

#include <cstdint>

#include "arch/async_copy.hpp"
#include "arch/lane_barrier.hpp"
#include "kernels/fused/sizes.hpp"
#include "kernels/fused/small_matrices.hpp"

namespace oblong::detail {

/// A row has W's values, then V's, and then zeros up to `Width`.
template <class Real, int Width>
class NarrowPass {
  static constexpr int rows = narrow_rows_per_thread, products = Width * (Width + 1) / 2;
  using Pair = CopyVector<Real, 2>;
  using Row = Real[Width];

 public:
  static constexpr Resources resources = narrow_resources(Width);
  static constexpr int threads = resources.threads;
  struct SharedStorage {
    /// For a solve, the diagonal is that of the inverse.
    Real factors[Width][Width];
    double sums[products][threads];
  };

  explicit NarrowPass(const FusedJob<Real>& job) : job_(job), width_(job.j + job.s) {
    for (int col = 0; col < width_; ++col) {
      const RealMatrix<Real>& matrix = col < job.s ? job.w : job.v;
      columns_[col] = matrix.data + offset_of(stride_of_parts(matrix.col_stride, job.parts),
                                              col < job.s ? col : col - job.s);
      strides_[col] = matrix.row_stride;
    }
    for (int col = 0; col + 1 < width_; col += 2) {
      paired_[col / 2] = col + 1 != job.s && columns_[col + 1] == columns_[col] + 1 &&
                         strides_[col] % 2 == 0 &&
                         reinterpret_cast<std::uintptr_t>(columns_[col]) % sizeof(Pair) == 0;
    }
    dense_rows_ = job.s > 2 && job.w.col_stride == job.parts && job.w.row_stride == job.s;
  }

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    auto& shared = shared_storage<SharedStorage>(team);
    const int rank = team.team_rank();
    const bool updates = job_.update != BlockUpdate::none;
    const Index m = rows_of(job_);
    if (updates) {
      if (rank < Width * Width)
        shared.factors[rank / Width][rank % Width] = factor(rank / Width, rank % Width);
      team.team_barrier();
    }
    constexpr int panel_rows = rows * threads;
    const Index panels = (m + panel_rows - 1) / panel_rows;
    Real totals[products] = {};
    for (Index turn = team.league_rank(); turn < panels; turn += team.league_size()) {
      const Index first = (job_.backwards ? panels - 1 - turn : turn) * rows * threads + rank;
      const auto left = static_cast<int>(lesser<Index>(m - first, panel_rows));
      Row x[rows] = {};
      move<true>(x, first, left, width_);
      if (updates) {
        OBLONG_UNROLL
        for (int i = 0; i < rows; ++i) {
          if (i * threads < left) update(x[i], shared.factors);
        }
        if (has_lane_barrier && Width > 2 && dense_rows_) {
          store_dense_rows(x, first, left, rank, shared);
        } else {
          move<false>(x, first, left, job_.s);
        }
      }
      add_products(totals, x);
    }
    if (job_.partials != nullptr) finish(team, totals, shared);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static int place_of(int lesser_col, int greater_col) {
    return greater_col * (greater_col + 1) / 2 + lesser_col;
  }

  [[nodiscard]] KOKKOS_FUNCTION Real factor(int k, int col) const {
    if (k >= width_ || col >= job_.s) return 0;
    if (job_.update == BlockUpdate::solve && k == col)
      return real_entry(job_.inverse, job_.parts, k, k);
    return coefficient_of(job_, k < job_.s ? job_.j + k : k - job_.s, col);
  }

  /// The first `cols` columns of those of the thread's rows that exist, into registers or out.
  template <bool In>
  KOKKOS_FORCEINLINE_FUNCTION void move(Row (&x)[rows], Index first, int left, int cols) const {
    OBLONG_UNROLL
    for (int col = 0; col < Width; ++col) {
      const bool paired = paired_[col / 2];
      if (col >= cols || (paired && col % 2 == 1)) continue;
      Real* at = columns_[col] + first * strides_[col];
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i, at += threads * strides_[col]) {
        if (i * threads >= left) continue;
        if (col % 2 == 1 || !paired) {
          In ? x[i][col] = *at : * at = x[i][col];
        } else if constexpr (In) {
          const Pair pair = *reinterpret_cast<const Pair*>(at);
          x[i][col] = pair.at[0];
          x[i][col | 1] = pair.at[1];
        } else {
          *reinterpret_cast<Pair*>(at) = {{x[i][col], x[i][col | 1]}};
        }
      }
    }
  }

  /// A warp's rows pass through its own columns of the sums, so that its lanes store neighbours.
  /// Part of a sector would cost as much as a whole.
  KOKKOS_FORCEINLINE_FUNCTION void store_dense_rows(const Row (&x)[rows], Index first, int left,
                                                    int rank, SharedStorage& shared) const {
    const int lane = rank % 32;
    Real* at = columns_[0] + (first - lane) * job_.s + lane;
    OBLONG_UNROLL
    for (int i = 0; i < rows; ++i, at += threads * job_.s) {
      OBLONG_UNROLL
      for (int col = 0; col < Width; ++col) {
        const unsigned place = lane * job_.s + col;
        if (col < job_.s) shared.sums[place / 32][rank - lane + place % 32] = x[i][col];
      }
      lane_barrier();
      const int elements = lesser(left + lane - i * threads, 32) * job_.s;
      OBLONG_UNROLL
      for (int part = 0; part < Width; ++part) {
        const int start = part * 32;
        if (start + lane < elements) at[start] = static_cast<Real>(shared.sums[part][rank]);
      }
      lane_barrier();
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void update(Row& x, const Row (&factors)[Width]) const {
    const bool solves = job_.update == BlockUpdate::solve;
    Row old;
    OBLONG_UNROLL
    for (int col = 0; col < Width; ++col) old[col] = x[col];
    OBLONG_UNROLL
    for (int col = 0; col < Width; ++col) {
      if (col >= job_.s) break;
      Real others = 0;
      OBLONG_UNROLL
      for (int k = 0; k < Width; ++k) {
        if (k != col) others += (solves ? x[k] : old[k]) * factors[k][col];
      }
      x[col] = solves ? (x[col] + others) * factors[col][col] : x[col] * factors[col][col] + others;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add_products(Real (&totals)[products],
                                                       const Row (&x)[rows]) {
    OBLONG_UNROLL
    for (int pair = 0; pair < Width * Width; ++pair) {
      if (pair % Width > pair / Width) continue;
      Real sum = 0;
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i) sum += x[i][pair % Width] * x[i][pair / Width];
      totals[place_of(pair % Width, pair / Width)] += sum;
    }
  }

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Member& team, const Real (&totals)[products],
                                          SharedStorage& shared) const {
    const int rank = team.team_rank();
    OBLONG_UNROLL
    for (int i = 0; i < products; ++i) shared.sums[i][rank] = totals[i];
    constexpr int group = 16;
    static_assert(group * group == threads && products <= group);
    const auto add = [&](int product, int from, int step) {
      double sum = 0;
      OBLONG_UNROLL
      for (int i = 0; i < group; ++i) sum += shared.sums[product][from + i * step];
      return sum;
    };
    team.team_barrier();
    if (rank < products * group)
      shared.sums[rank / group][rank % group] = add(rank / group, rank % group, group);
    team.team_barrier();
    write_partial(job_, team.league_rank(), rank, threads, [&](int row, int col) {
      return add(row < job_.j ? place_of(col, job_.s + row) : place_of(row - job_.j, col), 0, 1);
    });
  }

  FusedJob<Real> job_;
  int width_;
  Real* columns_[Width] = {};
  Index strides_[Width] = {};
  /// Whether one instruction moves two neighbours.
  bool paired_[Width / 2] = {};
  /// Whether W's rows are longer than a pair, and follow each other without a gap.
  bool dense_rows_ = false;
};

}  // namespace oblong::detail
