// The variant for a short k: a team keeps all of k for its columns of B in scratch, and streams
// tiles of A past that panel.
#pragma once

#include "kernel/tensor_core_kernels.hpp"
#include "mainloop/fma.hpp"
#include "plan/plan.hpp"
#include "problem/lower.hpp"

namespace oblong::detail {

template <class Size>
struct SmallK {
  using Loop = typename Size::Loop;
  using Scalar = typename Loop::Scalar;
  static constexpr int panel_k = Size::team.panel_k;
  struct Scratch {
    typename Loop::SlabA a;
    typename Loop::SlabB panel[panel_k / Loop::tile_k];
  };
  static constexpr int threads = Loop::threads;
  static constexpr Needs needs = fma_needs(Size::team, kind_of<Scalar>, true);

  Tiling<Scalar> tiling;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    auto& scratch = team_scratch<Scratch>(team);
    const int rank = team.team_rank();
    Part<Scalar> part = tiling.part(team.league_rank());
    const int slabs = (part.b.k - 1) / Loop::tile_k + 1;
    for (int slab = 0; slab < slabs; ++slab) {
      typename Loop::SharesB shares;
      shares.fetch(part.b.from_k(slab * Loop::tile_k), rank);
      shares.stash(part.b, rank, scratch.panel[slab]);
    }

    typename Loop::SharesA shares;
    shares.fetch(part.a, rank);
    for (; part.c.rows > 0; part = part.from_row(Loop::tile_m)) {
      typename Loop::Sums sums;
      for (int slab = 0; slab < slabs; ++slab) {
        team.team_barrier();
        shares.stash(part.a, rank, scratch.a);
        shares.fetch(slab + 1 < slabs ? part.a.from_k((slab + 1) * Loop::tile_k)
                                      : part.a.from_line(Loop::tile_m),
                     rank);
        team.team_barrier();
        sums.template add_product<true>(scratch.a, scratch.panel[slab],
                                        part.a.k - slab * Loop::tile_k, part.c, rank);
      }
      sums.finish(part.c, rank);
    }
  }
};

template <class Space, class Scalar>
void launch_small_k(const Space& space, const Problem<Scalar>& problem, const Plan& plan) {
  constexpr const char* label = "oblong::small_k";
  // Neighbouring teams write neighbouring columns, so that cache lines they share are filled soon.
  constexpr int band = 1;
  const Tiling<Scalar> tiling(plan.swapped ? transposed(problem) : problem,
                              plan.tiles_per_panel * plan.tile.m, plan.tile.n, plan.slice_k, band,
                              plan.seam);
  if constexpr (has_tensor_cores<Space>) {
    if (plan.engine == Engine::dmma) return launch_dmma_small_k(label, space, plan, tiling);
    if constexpr (is_single<Scalar>) {
      if (plan.engine == Engine::hmma) return launch_hmma_small_k(label, space, plan, tiling);
    }
  }
  if constexpr (has_wgmma<Space> && is_single<Scalar>) {
    if (plan.engine == Engine::wgmma) return launch_wgmma_small_k(label, space, plan, tiling);
  }
  with_constant<fma_sizes>(plan.size, [&](auto size) {
    using Size = Portable<Space, Scalar, size>;
    if constexpr (Size::team.panel_k > 0)
      launch_teams(label, space, tiling.parts(), SmallK<Size>{tiling});
  });
}

}  // namespace oblong::detail
