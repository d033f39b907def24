// The blocked variant on Ampere's BF16 tensor cores. A team is one warpgroup.
#include "arch/whole_program.hpp"
//
#include "kernels/common/compile.hpp"
#include "kernels/common/fma_loop.hpp"
#include "kernels/common/fragment_epilogue.hpp"
#include "kernels/common/prefetch.hpp"
#include "kernels/split_float/hmma_loop.hpp"
#include "kernels/split_float/spec.hpp"

namespace oblong::detail {

template <class Scalar>
struct BlockedHmma {
  static_assert(hmma_tile.m == 4 * fragment_size && hmma_tile.n == stage_columns &&
                hmma_tile.k == chunk_k);
  using Recompute = FmaLoop<Scalar, 4 * fragment_rows<Scalar>, stage_columns, 16 / reals_in<Scalar>,
                            warpgroup_size>;
  union SharedStorage {
    Stage<stage_columns> stages[2];
    typename Recompute::SharedStorage recompute;
  };
  static constexpr int threads = warpgroup_size;
  static constexpr Resources resources = hmma_resources;

  TileScheduler<Scalar> scheduler;

  // The team votes before it stores: with a beta, a store would destroy what recomputing needs.
  OBLONG_DEVICE void operator()(const Kokkos::TeamPolicy<Kokkos::Cuda>::member_type& team) const {
    SharedStorage& smem = uniform_shared_storage<SharedStorage>(team);
    const Warpgroup warpgroup{1, team.team_rank()};
    const int lane = lane_of(warpgroup.rank());
    const WorkTile<Scalar> work = scheduler.work_tile(team.league_rank());
    const OutputTile<Scalar> rows =
        work.c.from_row(warp_of(warpgroup.rank()) * fragment_rows<Scalar>);
    prefetch_rows(rows, fragment_rows<Scalar>, lane);
    float sums[stage_columns / 2] = {};
    TinyWatch watch;
    with_stage_loader(scheduler.problem(), [&](auto chosen) {
      add_tile<typename decltype(chosen)::StageLoader>(sums, watch, warpgroup, smem.stages,
                                                       scheduler.problem(), work);
    });
    if (warpgroup.any(watch.saw_tiny() || out_of_range(sums))) {
      Recompute::multiply(warpgroup, smem.recompute, work);
    } else {
      finish_fragment(rows, lane, sums, false);
    }
  }
};

template <class Scalar>
void launch_kernel(HmmaBlockedSpec /*spec*/, const Pass<Kokkos::Cuda, Scalar>& pass,
                   const HmmaBlockedSpec::Params& /*params*/) {
  pass.template launch_tiles<BlockedHmma<Scalar>>();
}

OBLONG_COMPILE_KERNEL(HmmaBlockedSpec)

}  // namespace oblong::detail
