// Adds the slices of the tail's tiles, in a fixed order, and finishes their part of C.
#pragma once

#include "arch/deep_scratch.hpp"
#include "kernels/common/epilogue.hpp"
#include "kernels/deep_dmma/jobs.hpp"

namespace oblong::detail {

/// A thread takes 16 bytes of a row.
template <class Scalar>
struct AddTail {
  struct SharedStorage {};
  static constexpr Resources resources = add_tail_resources;
  static constexpr int threads = resources.threads;
  static constexpr int size = Vec128<Scalar>::size;

  DeepJobs<Scalar> jobs;
  int teams_per_tile = static_cast<int>(ceil_div(jobs.tile().m * jobs.tile().n, size* threads));

  [[nodiscard]] int teams() const { return jobs.tail_tiles() * teams_per_tile; }

  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    const int tile = team.league_rank() / teams_per_tile;
    const int element = (team.league_rank() % teams_per_tile * threads + team.team_rank()) * size;
    const int row = element / jobs.tile().n;
    const int col = element % jobs.tile().n;
    const Job job = jobs.job(jobs.whole_jobs() + tile, 0);
    if (row >= job.rows || col >= job.cols) return;
    Vec128<Scalar> sums[1] = {};
    constexpr int batch = 4;
    OBLONG_NO_UNROLL
    for (int first = 0; first < jobs.tail_slices(); first += batch) {
      Vec128<Scalar> values[batch] = {};
      OBLONG_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (first + i < jobs.tail_slices())
          values[i] = load_vec128(jobs.partials((first + i) * jobs.tail_tiles() + tile) + element);
      }
      OBLONG_UNROLL
      for (int i = 0; i < batch * size; ++i) sums[0].at[i % size] += values[i / size].at[i % size];
    }
    finish_vectors<size, Fit::any>(jobs.part_of_c(job), row, col, sums);
  }
};

}  // namespace oblong::detail
