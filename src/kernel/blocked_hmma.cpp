// The blocked variant on Ampere's BF16 tensor cores. A team is one warpgroup.
#include "arch/whole_program.hpp"
//
#include "arch/scalars.hpp"
#include "kernel/tensor_core_kernels.hpp"
#include "mainloop/fma.hpp"
#include "mainloop/hmma.hpp"
#include "tile/bf16_epilogue.hpp"
#include "tile/prefetch.hpp"

namespace oblong::detail {

template <class Scalar>
struct BlockedHmma {
  static_assert(hmma_tile.m == 4 * fragment_size && hmma_tile.n == stage_columns &&
                hmma_tile.k == chunk_k);
  using Recompute = FmaLoop<Scalar, 4 * fragment_rows<Scalar>, stage_columns, 16 / reals_in<Scalar>,
                            warpgroup_size>;
  union Scratch {
    Stage<stage_columns> stages[2];
    typename Recompute::Scratch recompute;
  };
  static constexpr int threads = warpgroup_size;
  static constexpr Needs needs = hmma_needs;

  Tiling<Scalar> tiling;

  // The team votes before it stores: with a beta, a store would destroy what recomputing needs.
  OBLONG_DEVICE void operator()(const Kokkos::TeamPolicy<Kokkos::Cuda>::member_type& team) const {
    Scratch& scratch = uniform_scratch<Scratch>(team);
    const Warpgroup warpgroup{1, team.team_rank()};
    const int lane = lane_of(warpgroup.rank());
    const Part<Scalar> part = tiling.part(team.league_rank());
    const Block<Scalar> rows = part.c.from_row(warp_of(warpgroup.rank()) * fragment_rows<Scalar>);
    prefetch_rows(rows, fragment_rows<Scalar>, lane);
    float sums[stage_columns / 2] = {};
    TinyWatch watch;
    with_stager(tiling.problem(), [&](auto chosen) {
      add_tile<typename decltype(chosen)::Stager>(sums, watch, warpgroup, scratch.stages,
                                                  tiling.problem(), part);
    });
    if (warpgroup.any(watch.saw_tiny() || out_of_range(sums))) {
      Recompute::multiply(warpgroup, scratch.recompute, part);
    } else {
      finish_fragment(rows, lane, sums, false);
    }
  }
};

template <class Scalar>
void launch_hmma_blocked(const char* label, const Kokkos::Cuda& space, const Plan& /*plan*/,
                         const Tiling<Scalar>& tiling) {
  launch_teams(label, space, tiling.parts(), BlockedHmma<Scalar>{tiling});
}

#define OBLONG_INSTANTIATE(launch, Scalar) template OBLONG_TENSOR_CORE_LAUNCH(launch, Scalar);
OBLONG_FOR_EACH_SINGLE(OBLONG_INSTANTIATE, launch_hmma_blocked)

}  // namespace oblong::detail
