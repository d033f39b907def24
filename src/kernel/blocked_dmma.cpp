// The blocked variant on the FP64 tensor cores.
//
// C may be A itself, here and in the small-k variant: a warp has used all of its rows before it
// stores any, so the read-only loads never need a value that the kernel wrote.
#include "arch/whole_program.hpp"
//
#include <iterator>

#include "arch/scalars.hpp"
#include "kernel/tensor_core_kernels.hpp"
#include "mainloop/dmma_pipeline.hpp"
#include "tile/prefetch.hpp"

namespace oblong::detail {

template <class Scalar, int WarpCount, int N, int Depth, int TeamsPerMultiprocessor>
struct BlockedDmma {
  struct Scratch {
    ScratchChunk<Scalar, N> stages[2][Depth];
  };
  static constexpr int threads = WarpCount * warp_size;
  static constexpr Needs needs =
      dmma_needs({WarpCount, N, Depth, TeamsPerMultiprocessor}, kind_of<Scalar>, false);

  Tiling<Scalar> tiling;

  OBLONG_DEVICE void operator()(const Kokkos::TeamPolicy<Kokkos::Cuda>::member_type& team) const {
    const Scratch& scratch = uniform_scratch<Scratch>(team);
    const int thread = team.team_rank();
    const int row = warp_of(thread) * fragment_rows<Scalar>;
    const Part<Scalar> part = tiling.part(team.league_rank());
    const DmmaLane<Scalar> lane(part, lane_of(thread));
    prefetch_rows(part.c.from_row(row), fragment_rows<Scalar>, lane_of(thread));
    DmmaSums<N> sums = {};
    with_copier<N, threads>(part.b, thread, [&](auto copier) {
      DmmaPipeline<Scalar, N, Depth, decltype(copier)>(part, lane, row, copier, scratch.stages)
          .multiply(team, sums);
    });
    lane.finish(sums, part.c, row);
  }
};

template <class Scalar>
void launch_dmma_blocked(const char* label, const Kokkos::Cuda& space, const Plan& plan,
                         const Tiling<Scalar>& tiling) {
  with_constant<std::size(dmma_teams)>(plan.size, [&](auto size) {
    constexpr DmmaTeam team = dmma_teams[size];
    if constexpr (dmma_takes(kind_of<Scalar>, team)) {
      launch_teams(
          label, space, tiling.parts(),
          BlockedDmma<Scalar, team.warps, team.n, team.chunks, team.per_multiprocessor>{tiling});
    }
  });
}

#define OBLONG_INSTANTIATE(launch, Scalar) template OBLONG_TENSOR_CORE_LAUNCH(launch, Scalar);
OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, launch_dmma_blocked)

}  // namespace oblong::detail
