// The general variant: each tile of C is summed over k by one team.
#pragma once

#include "kernel/tensor_core_kernels.hpp"
#include "mainloop/fma.hpp"
#include "plan/plan.hpp"
#include "problem/lower.hpp"

namespace oblong::detail {

template <class Size>
struct Blocked {
  using Loop = typename Size::Loop;
  using Scratch = typename Loop::Scratch;
  static constexpr int threads = Loop::threads;
  static constexpr Needs needs = fma_needs(Size::team, kind_of<typename Loop::Scalar>, false);

  Tiling<typename Loop::Scalar> tiling;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    Loop::multiply(WholeTeam<Member>{team}, team_scratch<Scratch>(team),
                   tiling.part(team.league_rank()));
  }
};

/// If k is longer than the plan's slices, each slice writes a matrix of C's batch of its own.
template <class Space, class Scalar>
void launch_blocked(const char* label, const Space& space, const Problem<Scalar>& problem,
                    const Plan& plan) {
  // About the root of the teams that run at once: they then cover a square of C, which has the
  // fewest lines of A and B to keep in the cache.
  constexpr int band = 12;
  const Tiling<Scalar> tiling(plan.swapped ? transposed(problem) : problem, plan.tile.m,
                              plan.tile.n, plan.slice_k, band);
  if constexpr (has_tensor_cores<Space>) {
    if (plan.engine == Engine::dmma) return launch_dmma_blocked(label, space, plan, tiling);
    if constexpr (is_single<Scalar>) {
      if (plan.engine == Engine::hmma) return launch_hmma_blocked(label, space, plan, tiling);
    }
  }
  if constexpr (has_wgmma<Space> && is_single<Scalar>) {
    if (plan.engine == Engine::wgmma) return launch_wgmma_blocked(label, space, plan, tiling);
  }
  with_constant<fma_sizes>(plan.size, [&](auto size) {
    launch_teams(label, space, tiling.parts(), Blocked<Portable<Space, Scalar, size>>{tiling});
  });
}

}  // namespace oblong::detail
