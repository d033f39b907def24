// Splits a panel of B into the workspace. A team takes one chunk of one block.
#pragma once

#include "kernels/scaled_fp16/job.hpp"

namespace oblong::detail {

template <class Scalar>
struct Pack {
  using SharedStorage = RawChunk<Scalar, fp16_block>;
  static constexpr int threads = warpgroup_size;
  static constexpr Resources resources{threads, fp16_chunk_bytes, 8, true};

  Fp16Job<Scalar> job;

  [[nodiscard]] int teams() const {
    return static_cast<int>(job.packed_matrices * job.order.col_blocks()) * 2 * job.chunks;
  }

  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    const int thread = team.team_rank();
    const Warpgroup all{0, thread};
    // Neighbouring teams read neighbouring memory.
    const unsigned number = team.league_rank();
    const unsigned blocks = 2 * job.order.col_blocks();
    const unsigned chunk = job.b_way.along_k ? number % job.chunks : number / blocks % job.chunks;
    const unsigned across = job.b_way.along_k ? number / job.chunks % blocks : number % blocks;
    const TileIndex tile{job.first_matrix + number / (blocks * job.chunks), 0,
                         job.first_col + across / 2};
    const int side = across % 2;
    const unsigned block = job.b.block(tile.matrix, 2 * tile.col_block + side);
    const int column = column_of_b(job.scheduler.problem(), thread);
    const float unit = job.b.lines_of(block)[column];
    const int verdict = job.b.verdicts[block];
    if (all.any(job.is_mostly_refused(lane_of(thread)) || verdict != 0)) return;

    SharedStorage& raw = shared_storage<SharedStorage>(team);
    raw.start_copy(job.scheduler.work_tile(job.scheduler.place(tile))
                       .b.from_line(side * fp16_block)
                       .from_k(chunk * SharedStorage::depth),
                   job.b_way, thread);
    commit_copies();
    wait_for_copies<0>();
    all.barrier();
    const ColumnOfB values(raw, job.b_way.along_k, column, unit);
    values.store(job.packed_for(tile)[2 * chunk + side], thread,
                 [](uint4& to, const uint4& eight) { to = eight; });
    if (!values.fits()) job.b.verdicts[block] = 1;
  }
};

}  // namespace oblong::detail
