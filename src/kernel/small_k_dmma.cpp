// The small-k variant on the FP64 tensor cores. Once the panel is staged, each warp streams its own
// rows past it and waits for no other.
#include "arch/whole_program.hpp"
//
#include <iterator>

#include "arch/scalars.hpp"
#include "kernel/tensor_core_kernels.hpp"
#include "mainloop/dmma.hpp"
#include "tile/prefetch.hpp"

namespace oblong::detail {

template <class Scalar, int WarpCount, int N, int Chunks, int TeamsPerMultiprocessor>
struct SmallKDmma {
  struct alignas(128) Scratch {
    char panel[Chunks][N * dmma_chunk_bytes];
  };
  static constexpr int threads = WarpCount * warp_size;
  static constexpr Needs needs =
      dmma_needs({WarpCount, N, Chunks, TeamsPerMultiprocessor}, kind_of<Scalar>, true);
  static constexpr int chunk_k = dmma_chunk_k<Scalar>;
  static constexpr int tile_m = WarpCount * fragment_rows<Scalar>;

  Tiling<Scalar> tiling;

  OBLONG_DEVICE void operator()(const Kokkos::TeamPolicy<Kokkos::Cuda>::member_type& team) const {
    const std::uint32_t panel = scratch_address(&uniform_scratch<Scratch>(team));
    const auto stage_at = [panel](int k) {
      return panel + k * N * static_cast<int>(sizeof(Scalar));
    };
    const int thread = team.team_rank();
    const Part<Scalar> part = tiling.part(team.league_rank());
    const int depth = part.a.k;
    with_column_copier<N, threads>(part.b, thread, [&](const auto& copier) {
      OBLONG_NO_UNROLL
      for (int k = 0; k < depth; k += chunk_k) copier.copy_until(stage_at(k), k, depth);
    });
    const DmmaLane<Scalar> lane(part, lane_of(thread));
    DmmaMultiplier<Scalar, N, typename ByColumns<Scalar, N, threads, 1>::Reader> multiplier(part,
                                                                                            lane);
    int row = warp_of(thread) * fragment_rows<Scalar>;
    RowLoader<Scalar> loader = lane.loader(part.a, row);
    RowChunk<Scalar> next = loader.load_until(0, depth, lane.access());
    wait_for_copies<0>();
    team.team_barrier();

    OBLONG_NO_UNROLL
    for (; row < part.c.rows; row += tile_m) {
      prefetch_rows(part.c.from_row(row), fragment_rows<Scalar>, lane_of(thread));
      DmmaSums<N> sums = {};
      OBLONG_NO_UNROLL
      for (int k = 0; k < depth; k += chunk_k) {
        const RowChunk<Scalar> a = next;
        const bool last = k + chunk_k >= depth;
        if (last) loader = lane.loader(part.a, row + tile_m);
        next = loader.load_until(last ? 0 : k + chunk_k, depth, lane.access());
        multiplier.start(stage_at(k));
        multiplier.add(sums, a, stage_at(k));
      }
      lane.finish(sums, part.c, row);
    }
  }
};

template <class Scalar>
void launch_dmma_small_k(const char* label, const Kokkos::Cuda& space, const Plan& plan,
                         const Tiling<Scalar>& tiling) {
  with_constant<std::size(dmma_panel_teams)>(plan.size, [&](auto size) {
    constexpr DmmaTeam team = dmma_panel_teams[size];
    if constexpr (dmma_takes(kind_of<Scalar>, team)) {
      using Kernel = SmallKDmma<Scalar, team.warps, team.n, team.chunks, team.per_multiprocessor>;
      launch_teams(label, space, tiling.parts(), Kernel{tiling});
    }
  });
}

#define OBLONG_INSTANTIATE(launch, Scalar) template OBLONG_TENSOR_CORE_LAUNCH(launch, Scalar);
OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, launch_dmma_small_k)

}  // namespace oblong::detail
