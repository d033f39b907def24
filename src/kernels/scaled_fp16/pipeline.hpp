// The ring of stages, and the warpgroups that fill it.
#pragma once

#include "arch/hopper.hpp"
#include "kernels/common/mma_epilogue.hpp"
#include "kernels/common/prefetch.hpp"
#include "kernels/scaled_fp16/job.hpp"

namespace oblong::detail {

inline constexpr int fp16_consumer_warps = 8;
/// Hardware barriers: of both consumers, of each warpgroup that splits B, and of the consumers'
/// turns.
inline constexpr int consumers_barrier = 1, first_splitter_barrier = 2, first_turn_barrier = 4;

template <class Scalar, bool Packed>
struct Fp16Pipeline : Fp16Sizes<Packed> {
  using Fp16Sizes<Packed>::sides;
  using Fp16Sizes<Packed>::stages;
  using State = PipelineState<stages>;
  using RawA = RawChunk<Scalar, fp16_consumer_warps * fragment_rows<Scalar>>;
  using RawB = RawChunk<Scalar, fp16_block>;

  struct Stage {
    RawA a;
    /// Without packing, B is split where it landed.
    union {
      RawB raw_b;
      PiecesB b[sides];
    };
  };

  Stage ring[stages];
  PhaseBarrier landed[stages], full[stages], empty[stages];
  /// The team's tiles that the guard has not refused.
  TileIndex tiles[fp16_tiles_per_team];
  int tile_count;

  /// Called by the first warp. A team barrier must follow.
  OBLONG_DEVICE void init(const Fp16Job<Scalar>& job, const CudaTeam& team, int lane) {
    if (lane < stages) {
      landed[lane].init(warpgroup_size);
      full[lane].init(warpgroup_size + (Packed ? 1 : 0));
      empty[lane].init(fp16_consumer_warps);
    }
    show_to_tensor_cores();
    const Index number = team.league_rank() + Index{lane} * team.league_size();
    const TileIndex tile = job.tile(static_cast<int>(lesser<Index>(number, job.tiles - 1)));
    const bool by_its_blocks = job.template is_refused<sides>(tile);
    const bool refused = job.is_mostly_refused(lane) || by_its_blocks;
    job.template refuse<sides>(tile, number < job.tiles && refused, lane);
    const bool kept = number < job.tiles && !refused;
    const int place = count_before(kept, lane);
    const int count = count_in_warp(kept);
    if (kept) tiles[place] = tile;
    if (lane == 0) tile_count = count;
  }

  /// One warpgroup copies A and B, which arrives as pieces if it is packed.
  OBLONG_DEVICE void copy(const Fp16Job<Scalar>& job, int thread) {
    State state;
    OBLONG_NO_UNROLL
    for (int tile = 0; tile < tile_count; ++tile) {
      WorkTile<Scalar> work = job.scheduler.work_tile(job.scheduler.place(tiles[tile]));
      [[maybe_unused]] const PiecesB* packed = Packed ? job.packed_for(tiles[tile]) : nullptr;
      OBLONG_NO_UNROLL
      for (; work.a.k > 0; work.a = work.a.from_k(RawA::depth), state.advance()) {
        Stage& stage = ring[state.stage];
        empty[state.stage].template wait_asleep<100>(state.parity ^ 1);
        if constexpr (Packed) {
          if (thread == 0) full[state.stage].arrive_after_bulk_copy(stage.b, packed);
          packed += sides;
        } else {
          work.b.k = work.a.k;
          stage.raw_b.start_copy(work.b, job.b_way, thread);
          work.b = work.b.from_k(RawB::depth);
        }
        stage.a.start_copy(work.a, job.a_way, thread);
        (Packed ? full : landed)[state.stage].arrive_after_copies();
      }
      // The consumers are a ring's length behind, so the old C arrives just before they need it.
      constexpr int rows = 2 * fragment_rows<Scalar>;
      prefetch_rows(job.scheduler.work_tile(job.scheduler.place(tiles[tile]))
                        .c.from_row(thread / warp_size * rows),
                    rows, lane_of(thread));
    }
    // A thread must outlive its copies.
    commit_copies();
    wait_for_copies<0>();
  }

  /// Without packing, two more warpgroups split B, a column to a thread. `which` of them takes
  /// every second stage, since one alone would set the pace.
  OBLONG_DEVICE void split(const Fp16Job<Scalar>& job, int which, int thread) {
    static_assert(stages % 2 == 0);
    const Warpgroup group{first_splitter_barrier + which, thread};
    const int column = column_of_b(job.scheduler.problem(), group.rank());
    State state;
    OBLONG_NO_UNROLL
    for (int tile = 0; tile < tile_count; ++tile) {
      const TileIndex at = tiles[tile];
      const float unit = job.b.lines_of(job.b.block(at.matrix, at.col_block))[column];
      OBLONG_NO_UNROLL
      for (int left = job.scheduler.place(at).k; left > 0; left -= RawB::depth, state.advance()) {
        if (state.stage % 2 != which) continue;
        Stage& stage = ring[state.stage];
        landed[state.stage].template wait_asleep<50>(state.parity);
        const ColumnOfB values(stage.raw_b, job.b_way.along_k, afresh(column) & (fp16_block - 1),
                               unit);
        group.barrier();
        values.store(stage.b[0], group.rank(), write_shared_in_order);
        show_to_tensor_cores();
        full[state.stage].arrive();
      }
    }
  }
};

}  // namespace oblong::detail
