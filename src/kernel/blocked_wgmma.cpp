// The blocked variant on Hopper's tensor cores. A team takes every league_size-th part.
#include "arch/whole_program.hpp"
//
#include "arch/scalars.hpp"
#include "kernel/tensor_core_kernels.hpp"
#include "mainloop/fma.hpp"
#include "mainloop/wgmma_ring.hpp"
#include "tile/bf16_epilogue.hpp"
#include "tile/prefetch.hpp"

namespace oblong::detail {

template <class Scalar>
class BlockedWgmma {
  static constexpr int rows_per_warpgroup = 4 * fragment_rows<Scalar>;
  static_assert(wgmma_tile.m == multiplying_warps * fragment_size &&
                wgmma_tile.n == stage_columns && wgmma_tile.k == chunk_k);
  using Recompute =
      FmaLoop<Scalar, rows_per_warpgroup, stage_columns, 16 / reals_in<Scalar>, warpgroup_size>;
  using Member = Kokkos::TeamPolicy<Kokkos::Cuda>::member_type;

 public:
  struct Scratch {
    union {
      RingStages stages;
      typename Recompute::Scratch recompute[2];
    };
    RingBarriers barriers;
    Place places[most_tiles_per_team];    // by turn
    bool tiny_b[most_tiles_per_team][4];  // by turn and staging warp
  };
  static constexpr int threads = 3 * warpgroup_size;
  static constexpr Needs needs = wgmma_needs;

  explicit BlockedWgmma(const Tiling<Scalar>& tiling) : tiling_(tiling) {}

  OBLONG_DEVICE void operator()(const Member& team) const {
    Scratch& scratch = uniform_scratch<Scratch>(team);
    const int thread = team.team_rank();
    const int warp = warp_of(thread);
    const int turns = uniform((tiling_.parts() - 1 - team.league_rank()) / team.league_size() + 1);
    if (thread < turns) {
      scratch.places[thread] = tiling_.place(team.league_rank() + thread * team.league_size());
    }
    scratch.barriers.init(thread);
    team.team_barrier();
    if (warp < 4) {
      shrink_registers<120>();
      stage_b(scratch, turns, warp, lane_of(thread));
    } else {
      grow_registers<192>();
      multiply(scratch, turns, warp - 4, lane_of(thread));
    }
  }

 private:
  OBLONG_DEVICE void stage_b(Scratch& scratch, int turns, int warp, int lane) const {
    with_stager(tiling_.problem(), [&](auto chosen) {
      RingFiller filler(scratch.stages, scratch.barriers, warp, lane);
      OBLONG_NO_UNROLL
      for (int turn = 0; turn < turns; ++turn) {
        filler.fill<typename decltype(chosen)::Stager>(tiling_.part(scratch.places[turn]).b,
                                                       scratch.tiny_b[turn][warp]);
      }
    });
  }

  // The two warpgroups own half the rows each, and each votes on its rows before it stores any:
  // with a beta, a store would destroy what recomputing needs. Rows that lose wait until the ring
  // is done with the scratch.
  OBLONG_DEVICE void multiply(Scratch& scratch, int turns, int warp, int lane) const {
    const int half = warp / 4;
    const Warpgroup warpgroup{1 + half, warp % 4 * warp_size + lane};
    RingMultiplier<Scalar> multiplier(scratch.stages, scratch.barriers, tiling_.problem(),
                                      warp * fragment_rows<Scalar>, lane);
    std::uint32_t spoiled = 0;
    multiplier.start(tiling_.part(scratch.places[0]).a);
    for (int turn = 0; turn < turns; ++turn) {
      prefetch_rows(tiling_.part(scratch.places[turn]).c.from_row(warp * fragment_rows<Scalar>),
                    fragment_rows<Scalar>, lane);
      typename RingMultiplier<Scalar>::Sums sums = {};
      TinyWatch watch;
      multiplier.multiply(sums, watch);
      if (turn + 1 < turns) multiplier.start(tiling_.part(scratch.places[turn + 1]).a);
      if (warpgroup.any(watch.saw_tiny() || scratch.tiny_b[turn][lane % 4] || out_of_range(sums))) {
        spoiled |= 1U << turn;
      } else {
        finish_fragment(tiling_.part(scratch.places[turn]).c.from_row(warp * fragment_rows<Scalar>),
                        lane, sums, multiplier.pairs_rows());
      }
    }

    Warps<2 * warpgroup_size>{3, warp * warp_size + lane}.barrier();
    for (int turn = 0; spoiled != 0; ++turn, spoiled >>= 1) {
      if (spoiled % 2 == 0) continue;
      Recompute::multiply(warpgroup, scratch.recompute[half],
                          tiling_.part(scratch.places[turn]).from_row(half * rows_per_warpgroup));
    }
  }

  Tiling<Scalar> tiling_;
};

template <class Scalar>
void launch_wgmma_blocked(const char* label, const Kokkos::Cuda& space, const Plan& plan,
                          const Tiling<Scalar>& tiling) {
  launch_teams(label, space, lesser(plan.teams, tiling.parts()), BlockedWgmma<Scalar>(tiling));
}

#define OBLONG_INSTANTIATE(launch, Scalar) template OBLONG_TENSOR_CORE_LAUNCH(launch, Scalar);
OBLONG_FOR_EACH_SINGLE(OBLONG_INSTANTIATE, launch_wgmma_blocked)

}  // namespace oblong::detail
