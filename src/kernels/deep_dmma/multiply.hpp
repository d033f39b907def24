// The main kernel. It is persistent: a team takes every league_size-th job. Four producer warps
// copy ahead into the ring, also for the next job, and eight consumer warps multiply and store.
#pragma once

#include "arch/deep_scratch.hpp"
#include "kernels/common/held_index.hpp"
#include "kernels/common/prefetch.hpp"
#include "kernels/deep_dmma/epilogue.hpp"
#include "kernels/deep_dmma/main_loop.hpp"
#include "kernels/deep_dmma/producer.hpp"

namespace oblong::detail {

template <class Scalar>
class DeepMultiply {
  static constexpr Tile fragment = dmma_fragment(kind_of<Scalar>);
  static constexpr int producer_warps = deep_producer_warps;

 public:
  using SharedStorage = DeepRing;
  static constexpr Resources resources = deep_dmma_resources;
  static constexpr int threads = resources.threads;

  DeepMultiply(const DeepJobs<Scalar>& jobs, const Problem<Scalar>& problem, const WarpGrid& warps,
               const RingLayout& layout)
      : jobs_(jobs),
        warps_(warps),
        layout_(layout),
        a_threads_(warp_size * layout.warps_for_a()),
        producers_{{Side::a, problem, jobs.tile(), layout, warps.matrices, a_threads_},
                   {Side::b, problem, jobs.tile(), layout, warps.matrices,
                    deep_producer_threads - a_threads_}},
        a_steps_(layout.a, sizeof(Scalar)),
        b_steps_(layout.b, sizeof(Scalar)),
        c_takes_pairs_(takes_pairs(problem)) {}

  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    DeepRing& ring = uniform_shared_storage<DeepRing>(team);
    const int thread = team.team_rank();
    const int warp = warp_of(thread);
    ring.init(thread);
    team.team_barrier();
    RingCursor cursor(ring, layout_);
    if (warp < producer_warps) {
      shrink_registers<56>();
      produce(team, cursor, thread);
    } else {
      grow_registers<224>();
      consume(team, cursor, warp - producer_warps, lane_of(thread));
    }
  }

 private:
  static bool takes_pairs(const Problem<Scalar>& problem) {
    const Output<Scalar>& c = problem.c;
    return c.col_stride == 1 && (c.row_stride | c.batch_stride | problem.shape.n) % 2 == 0 &&
           reinterpret_cast<std::uintptr_t>(c.data) % 16 == 0;
  }

  OBLONG_DEVICE void produce(const CudaTeam& team, RingCursor& cursor, int thread) const {
    const auto finish_job = [&](const Job& job, int number) {
      if (job.slot < 0 && epilogue_of(jobs_.problem()).reads_source()) prefetch_c(number, thread);
    };
    const int side = warp_of(thread) * warp_size < a_threads_ ? 0 : 1;
    const Producer<Scalar> producer = producers_[side];
    producer.produce(team, jobs_, cursor, thread - side * a_threads_, finish_job);
  }

  // The consumers are then a ring's depth from needing it. The warps share out the matrices, or
  // else the rows of one.
  OBLONG_DEVICE void prefetch_c(int number, int thread) const {
    const int warp = thread / warp_size;
    const bool alone = warps_.matrices == 1;
    OBLONG_NO_UNROLL
    for (int matrix = alone ? 0 : warp; matrix < warps_.matrices; matrix += producer_warps) {
      const OutputTile<Scalar> c = jobs_.part_of_c(jobs_.job(number, matrix));
      const int rows = alone ? (c.rows + producer_warps - 1) / producer_warps : c.rows;
      prefetch_rows(c.from_row(alone ? warp * rows : 0), rows, lane_of(thread));
    }
  }

  // Only then does it pay for one warpgroup to lag.
  [[nodiscard]] OBLONG_DEVICE bool has_many_large_jobs(const CudaTeam& team) const {
    const Tile& tile = jobs_.tile();
    return tile.m * tile.n >= 8 * deep_consumer_warps * fragment.m * fragment.n &&
           jobs_.whole_jobs() > 2 * team.league_size();
  }

  /// A warp's part of the fragments along one side of a tile.
  struct Share {
    int first, count;
  };

  // The first warps take one more where the fragments do not divide evenly.
  template <int Unit>
  OBLONG_DEVICE static Share share_of(int lines, int warp, int warps) {
    const int fragments = static_cast<unsigned>(lines + Unit - 1) / Unit;
    const int each = fragments >> bits_to_number(warps);
    const int extra = fragments & (warps - 1);
    return {(warp * each + lesser(warp, extra)) * Unit, each + (warp < extra ? 1 : 0)};
  }

  OBLONG_DEVICE void consume(const CudaTeam& team, RingCursor& cursor, int warp, int lane) const {
    // Warps w and w + 4 share a tensor core. Counting one of them backwards evens out their work.
    const int seat = warp < 4 ? warp : 11 - warp;
    const int across = seat & (warps_.across - 1);
    const int down = seat >> bits_to_number(warps_.across) & (warps_.down - 1);
    const int matrix = seat >> bits_to_number(warps_.across * warps_.down);
    DeepMainLoop<Scalar> main_loop(jobs_.problem(), a_steps_, b_steps_, jobs_.tile().k, cursor);
    const int count = uniform(jobs_.count());
    OBLONG_NO_UNROLL
    for (int number = team.league_rank(); number < count;
         number = jobs_.next(number, team.league_size())) {
      const Job job = jobs_.job(number, matrix);
      const Share rows = share_of<fragment.m>(job.rows, down, warps_.down);
      const Share cols = share_of<fragment.n>(job.cols, across, warps_.across);
      // Neighbouring lanes store neighbours in a row: pairs where C allows them.
      const bool paired = !is_complex<Scalar> && (c_takes_pairs_ || job.slot >= 0);
      const bool adjacent = paired || (!is_complex<Scalar> && jobs_.problem().c.row_stride == 1);
      const int row = (rows.count > 0 ? rows.first : 0) + lane / 4;
      const int col =
          (cols.count > 0 ? cols.first : 0) + held_index(adjacent, 4, lane / 8, lane / 4 % 2);
      WarpSums sums = {};
      if (number == team.league_rank()) {
        wait_for_earlier_kernels();
        if (warp >= 4 && has_many_large_jobs(team)) {
          static_cast<void>(cursor.wait_until_full());
          fall_behind();
        }
      }
      main_loop.multiply(
          uniform(rows.count), uniform(cols.count),
          {matrix * layout_.a.matrix_pitch + row * a_steps_.line + lane % 4 * a_steps_.k,
           layout_.a.bytes + matrix * layout_.b.matrix_pitch + col * b_steps_.line +
               lane % 4 * b_steps_.k},
          uniform(job.k), sums);

      OutputTile<Scalar> c = jobs_.output(job);
      c.rows = lesser(c.rows, rows.first + rows.count * fragment.m);
      c.cols = lesser(c.cols, cols.first + cols.count * fragment.n);
      const LaneCorner corner{rows.first + lane / 4,
                              cols.first + held_index(adjacent, 4, lane % 4, 0), adjacent ? 1 : 4};
      finish_warp_tile(c, corner, paired, uniform(rows.count), sums);
    }
  }

  DeepJobs<Scalar> jobs_;
  WarpGrid warps_;
  RingLayout layout_;
  int a_threads_;
  Producer<Scalar> producers_[2];
  ChunkSteps a_steps_, b_steps_;
  bool c_takes_pairs_;
};

/// Finding the first job takes two microseconds, mostly in waiting for instructions.
template <class Scalar>
inline constexpr bool waits_by_itself<DeepMultiply<Scalar>> = true;

}  // namespace oblong::detail
