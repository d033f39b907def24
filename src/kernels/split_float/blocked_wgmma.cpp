// The blocked variant on Hopper's tensor cores. A team takes every league_size-th work tile.
#include "arch/whole_program.hpp"
//
#include "arch/deep_scratch.hpp"
#include "kernels/common/compile.hpp"
#include "kernels/common/fma_loop.hpp"
#include "kernels/common/fragment_epilogue.hpp"
#include "kernels/common/prefetch.hpp"
#include "kernels/split_float/spec.hpp"
#include "kernels/split_float/wgmma_pipeline.hpp"

namespace oblong::detail {

template <class Scalar>
class BlockedWgmma {
  static constexpr int rows_per_warpgroup = 4 * fragment_rows<Scalar>;
  static_assert(wgmma_tile.m == consumer_warps * fragment_size && wgmma_tile.n == stage_columns &&
                wgmma_tile.k == chunk_k);
  using Recompute =
      FmaLoop<Scalar, rows_per_warpgroup, stage_columns, 16 / reals_in<Scalar>, warpgroup_size>;

 public:
  struct SharedStorage {
    union {
      PipelineStages stages;
      typename Recompute::SharedStorage recompute[2];
    };
    PipelineBarriers barriers;
    Place places[most_tiles_per_team];    // by tile
    bool tiny_b[most_tiles_per_team][4];  // by tile and producer warp
  };
  static constexpr int threads = 3 * warpgroup_size;
  static constexpr Resources resources = wgmma_resources;

  BlockedWgmma(const TileScheduler<Scalar>& scheduler, const TileList& only)
      : scheduler_(scheduler), only_(only) {}

  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    SharedStorage& smem = uniform_shared_storage<SharedStorage>(team);
    const int thread = team.team_rank();
    const int warp = warp_of(thread);
    const int count = uniform(only_.count == nullptr ? scheduler_.count() : *only_.count);
    if (team.league_rank() >= count) return;
    const int tiles = uniform((count - 1 - team.league_rank()) / team.league_size() + 1);
    if (thread < tiles) {
      const int number = team.league_rank() + thread * team.league_size();
      // The scheduler's order makes better use of the cache than a list's.
      smem.places[thread] = count == scheduler_.count() ? scheduler_.place(number)
                                                        : scheduler_.place(only_.tiles[number]);
    }
    smem.barriers.init(thread);
    team.team_barrier();
    if (warp < 4) {
      shrink_registers<120>();
      produce(smem, tiles, warp, lane_of(thread));
    } else {
      grow_registers<192>();
      multiply(smem, tiles, warp - 4, lane_of(thread));
    }
  }

 private:
  OBLONG_DEVICE void produce(SharedStorage& smem, int tiles, int warp, int lane) const {
    with_stage_loader(scheduler_.problem(), [&](auto chosen) {
      Producer producer(smem.stages, smem.barriers, warp, lane);
      OBLONG_NO_UNROLL
      for (int tile = 0; tile < tiles; ++tile) {
        producer.fill<typename decltype(chosen)::StageLoader>(
            scheduler_.work_tile(smem.places[tile]).b, smem.tiny_b[tile][warp]);
      }
    });
  }

  // The two consumer warpgroups own half the rows each, and each votes on its rows before it stores
  // any: with a beta, a store would destroy what recomputing needs. Rows that lose wait until the
  // pipeline is done with shared memory.
  OBLONG_DEVICE void multiply(SharedStorage& smem, int tiles, int warp, int lane) const {
    const int half = warp / 4;
    const Warpgroup warpgroup{1 + half, warp % 4 * warp_size + lane};
    Consumer<Scalar> consumer(smem.stages, smem.barriers, scheduler_.problem(),
                              warp * fragment_rows<Scalar>, lane);
    std::uint32_t spoiled = 0;
    consumer.start(scheduler_.work_tile(smem.places[0]).a);
    for (int tile = 0; tile < tiles; ++tile) {
      prefetch_rows(
          scheduler_.work_tile(smem.places[tile]).c.from_row(warp * fragment_rows<Scalar>),
          fragment_rows<Scalar>, lane);
      typename Consumer<Scalar>::Accumulators sums = {};
      TinyWatch watch;
      consumer.multiply(sums, watch);
      if (tile + 1 < tiles) consumer.start(scheduler_.work_tile(smem.places[tile + 1]).a);
      if (warpgroup.any(watch.saw_tiny() || smem.tiny_b[tile][lane % 4] || out_of_range(sums))) {
        spoiled |= 1U << tile;
      } else {
        finish_fragment(
            scheduler_.work_tile(smem.places[tile]).c.from_row(warp * fragment_rows<Scalar>), lane,
            sums, consumer.pairs_rows());
      }
    }

    Warps<2 * warpgroup_size>{3, warp * warp_size + lane}.barrier();
    for (int tile = 0; spoiled != 0; ++tile, spoiled >>= 1) {
      if (spoiled % 2 == 0) continue;
      Recompute::multiply(
          warpgroup, smem.recompute[half],
          scheduler_.work_tile(smem.places[tile]).from_row(half * rows_per_warpgroup));
    }
  }

  TileScheduler<Scalar> scheduler_;
  TileList only_;
};

template <class Scalar>
void launch_kernel(WgmmaBlockedSpec /*spec*/, const Pass<Kokkos::Cuda, Scalar>& pass,
                   const WgmmaBlockedSpec::Params& /*params*/) {
  const TileScheduler<Scalar> scheduler = pass.scheduler();
  launch_deep_teams(pass.plan.variant.label(), pass.space,
                    static_cast<int>(lesser<Index>(pass.plan.teams, scheduler.count())),
                    BlockedWgmma<Scalar>(scheduler, pass.only));
}

OBLONG_COMPILE_KERNEL(WgmmaBlockedSpec)

}  // namespace oblong::detail
