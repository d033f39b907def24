// The variant for a short k: a team keeps all of k for its columns of B in shared memory, and
// streams tiles of A past that panel.
#pragma once

#include "kernels/common/fma_loop.hpp"
#include "kernels/common/launch.hpp"
#include "kernels/fma/sizes.hpp"

namespace oblong::detail {

template <class Size>
struct SmallK {
  using Loop = typename Size::Loop;
  using Scalar = typename Loop::Scalar;
  static constexpr int panel_k = Size::config.panel_k;
  struct SharedStorage {
    typename Loop::SharedTileA a;
    typename Loop::SharedTileB panel[panel_k / Loop::tile_k];
  };
  static constexpr int threads = Loop::threads;
  static constexpr Resources resources = fma_resources(Size::config, kind_of<Scalar>, true);

  TileScheduler<Scalar> scheduler;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    auto& smem = shared_storage<SharedStorage>(team);
    const int rank = team.team_rank();
    WorkTile<Scalar> work = scheduler.work_tile(team.league_rank());
    const int k_tiles = (work.b.k - 1) / Loop::tile_k + 1;
    for (int k_tile = 0; k_tile < k_tiles; ++k_tile) {
      typename Loop::FragmentsB fragments;
      fragments.fetch(work.b.from_k(k_tile * Loop::tile_k), rank);
      fragments.store_shared(work.b, rank, smem.panel[k_tile]);
    }

    typename Loop::FragmentsA fragments;
    fragments.fetch(work.a, rank);
    for (; work.c.rows > 0; work = work.from_row(Loop::tile_m)) {
      typename Loop::Accumulators sums;
      for (int k_tile = 0; k_tile < k_tiles; ++k_tile) {
        team.team_barrier();
        fragments.store_shared(work.a, rank, smem.a);
        fragments.fetch(k_tile + 1 < k_tiles ? work.a.from_k((k_tile + 1) * Loop::tile_k)
                                             : work.a.from_line(Loop::tile_m),
                        rank);
        team.team_barrier();
        sums.template add_product<true>(smem.a, smem.panel[k_tile],
                                        work.a.k - k_tile * Loop::tile_k, work.c, rank);
      }
      sums.finish(work.c, rank);
    }
  }
};

}  // namespace oblong::detail
