// The fused pass over one or two real columns, where tiles would be all padding. A thread keeps a
// few rows in registers.
#pragma once

#include "kernels/fused/sizes.hpp"
#include "kernels/fused/small_matrices.hpp"

namespace oblong::detail {

/// Moves `sum` into `total`, but for what rounding drops, with which the next sum then starts. An
/// infinite total leaves nothing over.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void carry(Real& total, Real& sum) {
  const Real next = total + sum;
  const Real dropped = sum - (next - total);
  sum = next - next == 0 ? dropped : 0;  // NOLINT(misc-redundant-expression)
  total = next;
}

template <class Real>
struct NarrowPass {
  static_assert(narrow_columns == 2);
  static constexpr Resources resources = narrow_resources;
  static constexpr int threads = resources.threads, rows = narrow_rows_per_thread;
  /// The first column with itself, with the second, and the second with itself.
  static constexpr int products = 3;
  struct SharedStorage {
    double sums[products][threads];
  };

  FusedJob<Real> job;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    // The first column is W's. The second is W's too, or V's, or absent.
    const bool two = job.j + job.s == 2;
    Real* first = job.w.data;
    Real* second = job.j > 0 ? job.v.data : first + (job.parts == 2 ? 1 : job.w.col_stride);
    const Index first_stride = job.w.row_stride;
    const Index second_stride = job.j > 0 ? job.v.row_stride : first_stride;
    const Update update = job.update == BlockUpdate::none ? Update{} : update_of();

    const Index m = rows_of(job);
    const Index panels = (m + rows * threads - 1) / (rows * threads);
    Real totals[products] = {}, sums[products] = {};
    for (Index turn = team.league_rank(); turn < panels; turn += team.league_size()) {
      const Index start =
          (job.backwards ? panels - 1 - turn : turn) * rows * threads + team.team_rank();
      Real x[rows], y[rows];
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i) {
        const Index row = start + i * threads;
        x[i] = row < m ? first[row * first_stride] : 0;
        y[i] = row < m && two ? second[row * second_stride] : 0;
      }
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i) {
        const Index row = start + i * threads;
        if (job.update != BlockUpdate::none && row < m) {
          apply(update, x[i], y[i]);
          first[row * first_stride] = x[i];
          if (job.s == 2) second[row * second_stride] = y[i];
        }
        sums[0] += x[i] * x[i];
        sums[1] += x[i] * y[i];
        sums[2] += y[i] * y[i];
      }
      OBLONG_UNROLL
      for (int i = 0; i < products; ++i) carry(totals[i], sums[i]);
    }
    if (job.partials != nullptr) finish(team, totals);
  }

 private:
  /// A solve has the inverse's diagonal in `xx` and `yy`.
  struct Update {
    Real xx, yx, xy, yy;
  };

  [[nodiscard]] KOKKOS_FUNCTION Update update_of() const {
    const auto diagonal = [&](int i) {
      return job.update == BlockUpdate::solve ? real_entry(job.inverse, job.parts, i, i)
                                              : coefficient_of(job, job.j + i, i);
    };
    if (job.s == 1) return {diagonal(0), job.j > 0 ? coefficient_of(job, 0, 0) : 0, 0, 0};
    return {diagonal(0), coefficient_of(job, 1, 0), coefficient_of(job, 0, 1), diagonal(1)};
  }

  KOKKOS_FORCEINLINE_FUNCTION void apply(const Update& update, Real& x, Real& y) const {
    const Real old = x;
    const bool solves = job.update == BlockUpdate::solve;
    x = solves ? (x + y * update.yx) * update.xx : x * update.xx + y * update.yx;
    if (job.s == 2) y = solves ? (y + x * update.xy) * update.yy : old * update.xy + y * update.yy;
  }

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Member& team,
                                          const Real (&totals)[products]) const {
    auto& sums = shared_storage<SharedStorage>(team).sums;
    const int rank = team.team_rank();
    OBLONG_UNROLL
    for (int i = 0; i < products; ++i) sums[i][rank] = totals[i];
    constexpr int group = 16;
    static_assert(group * group == threads);
    const auto add = [&](int product, int from, int step) {
      double sum = 0;
      OBLONG_UNROLL
      for (int i = 0; i < group; ++i) sum += sums[product][from + i * step];
      return sum;
    };
    team.team_barrier();
    if (rank < products * group)
      sums[rank / group][rank % group] = add(rank / group, rank % group, group);
    team.team_barrier();
    write_partial(job, team.league_rank(), rank, threads,
                  [&](int row, int col) { return add(row < job.j ? 1 : row - job.j + col, 0, 1); });
  }
};

}  // namespace oblong::detail
