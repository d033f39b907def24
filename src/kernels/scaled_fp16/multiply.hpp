// The main kernel. It is persistent: a team takes every league_size-th tile of the panel.
#pragma once

#include "kernels/common/fragment_epilogue.hpp"
#include "kernels/scaled_fp16/main_loop.hpp"

namespace oblong::detail {

template <class Scalar, bool Packed>
class Fp16Multiply {
  using Pipeline = Fp16Pipeline<Scalar, Packed>;
  using MainLoop = Fp16MainLoop<Scalar, Packed>;
  using Sums = typename MainLoop::Sums;
  static constexpr int sides = Pipeline::sides;
  static constexpr int consumers = fp16_consumer_warps * warp_size;

 public:
  struct SharedStorage {
    Pipeline pipeline;
    /// By the tile's parity, since one warpgroup may start a tile while the other stores the last.
    alignas(8) float units[2][sides * fp16_block];
    float limits[fp16_block];
  };
  static constexpr Resources resources = Pipeline::resources;
  static constexpr int threads = resources.threads;

  explicit Fp16Multiply(const Fp16Job<Scalar>& job) : job_(job) {}

  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    SharedStorage& smem = uniform_shared_storage<SharedStorage>(team);
    const int thread = team.team_rank();
    const int warp = warp_of(thread);
    constexpr int first_consumer = (threads - consumers) / warp_size;
    if (warp == 0) smem.pipeline.init(job_, team, lane_of(thread));
    team.team_barrier();
    if (warp < 4) {
      shrink_registers<Packed ? 24 : 32>();
      smem.pipeline.copy(job_, thread % warpgroup_size);
    } else if (warp >= first_consumer) {
      grow_registers<Packed ? 240 : 168>();
      consume(smem, warp - first_consumer, lane_of(thread));
    } else if constexpr (!Packed) {
      shrink_registers<56>();
      smem.pipeline.split(job_, warp / 4 - 1, thread % warpgroup_size);
    }
  }

 private:
  // Both warpgroups vote before either stores: with a beta, a store would destroy what the exact
  // kernel needs.
  OBLONG_DEVICE void consume(SharedStorage& smem, int warp, int lane) const {
    const Warps<consumers> group{consumers_barrier, warp * warp_size + lane};
    const int first_line = warp * fragment_rows<Scalar> + lane / 4 * MainLoop::lines;
    MainLoop main_loop(smem.pipeline, job_, first_line, lane);
    OBLONG_NO_UNROLL
    for (int number = 0; number < uniform(smem.pipeline.tile_count); ++number) {
      const TileIndex& tile = smem.pipeline.tiles[number];
      float(&units)[sides * fp16_block] = smem.units[number % 2];
      fetch_findings(tile, units, smem.limits, first_line, group.rank());
      Sums sums;
      main_loop.multiply(job_.scheduler.place(tile).k, sums);
      wait_for_copies<0>();
      if (!group.any(fails(sums, smem.limits + first_line, lane))) {
        finish(job_.scheduler.work_tile(job_.scheduler.place(tile))
                   .c.from_row(warp * fragment_rows<Scalar>),
               sums, units, lane_of(afresh(lane)));
      } else if (warp == 0) {
        job_.template refuse<sides>(tile, lane == 0, lane);
      }
    }
  }

  // They wait in shared memory, since the main loop has no register to spare. Units are by slot.
  OBLONG_DEVICE void fetch_findings(const TileIndex& tile, float* units, float* limits,
                                    int first_line, int thread) const {
    const float* of_b = job_.b.lines_of(job_.b.block(tile.matrix, sides * tile.col_block));
    start_copy_if<4>(thread < sides * fp16_block, shared_address(units + thread),
                     of_b + column_of_b(job_.scheduler.problem(), thread));
    const int line = first_line + thread % 4;
    start_copy_if<4>(thread % 4 < MainLoop::lines, shared_address(limits + line),
                     job_.a.lines_of(job_.a.block(tile.matrix, tile.row_block)) + line);
    commit_copies();
  }

  // A value of B beyond FP16's range, like an infinite or NaN input, leaves sums that are not
  // finite.
  OBLONG_DEVICE static bool fails(const Sums& sums, const float* limits, int lane) {
    float zeros[4] = {};
    OBLONG_UNROLL
    for (const auto& side : sums.of_side) {
      OBLONG_UNROLL
      for (int i = 0; i < fp16_block / 2; ++i) zeros[i % 4] = fmaf(0, side[i], zeros[i % 4]);
    }
    // A lane checks the line whose limit it fetched.
    const float maxima = lane % 4 == 0 ? sums.maxima[0] : sums.maxima[MainLoop::lines - 1];
    return (zeros[0] + zeros[1]) + (zeros[2] + zeros[3]) != 0 ||
           (lane % 4 < MainLoop::lines && maxima > limits[lane % 4]);
  }

  OBLONG_DEVICE void finish(OutputTile<Scalar> c, Sums& sums, const float* units, int lane) const {
    const int cols = c.cols;
    float(&mine)[fp16_block / 2] = sums.of_side[0];
    // A loop, so that the long epilogues are compiled once.
    OBLONG_NO_UNROLL
    for (int first = 0; first < lesser(cols, sides * fp16_block); first += fp16_block) {
      OBLONG_UNROLL
      for (int i = 0; i < fp16_block / 2; ++i)
        mine[i] *= units[first + i / 4 * 8 + lane % 4 * 2 + i % 2];
      c.cols = lesser(cols - first, fp16_block);
      finish_side(c, mine, lane);
      c.data += fp16_block * c.col_stride;
      OBLONG_UNROLL
      for (int i = 0; i < fp16_block / 2; ++i) mine[i] = sums.of_side[sides - 1][i];
    }
  }

  OBLONG_DEVICE void finish_side(const OutputTile<Scalar>& c, const float (&sums)[fp16_block / 2],
                                 int lane) const {
    if constexpr (!is_complex<Scalar>) {
      if (!stores_by_rows(job_.scheduler.problem())) {
        const Held held{{lane / 4 * 2, lane / 4 * 2 + 1}, {lane % 4 * 2, lane % 4 * 2 + 1}};
        return finish_held(c, pairing_of(c) == Pairing::down ? Pairing::down : Pairing::none, held,
                           sums);
      }
    }
    finish_fragment(c, lane, sums, true);
  }

  Fp16Job<Scalar> job_;
};

}  // namespace oblong::detail
