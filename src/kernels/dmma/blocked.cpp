// The blocked variant on the FP64 tensor cores.
//
// C may be A itself, here and in the small-k variant: a warp has used all of its rows before it
// stores any, so the read-only loads never need a value that the kernel wrote.
#include "arch/whole_program.hpp"
//
#include <iterator>

#include "kernels/common/compile.hpp"
#include "kernels/common/prefetch.hpp"
#include "kernels/dmma/pipeline.hpp"
#include "kernels/dmma/spec.hpp"

namespace oblong::detail {

/// `A` is the type that A holds.
template <class Scalar, class A, int WarpCount, int N, int Depth, int TeamsPerMultiprocessor>
struct BlockedDmma {
  struct SharedStorage {
    SharedChunk<Scalar, N> stages[2][Depth];
  };
  static constexpr int threads = WarpCount * warp_size;
  static constexpr Resources resources =
      dmma_resources({WarpCount, N, Depth, TeamsPerMultiprocessor}, kind_of<Scalar>, false);

  TileScheduler<Scalar> scheduler;

  OBLONG_DEVICE void operator()(const Kokkos::TeamPolicy<Kokkos::Cuda>::member_type& team) const {
    const SharedStorage& smem = uniform_shared_storage<SharedStorage>(team);
    const WorkTile<Scalar, A> work = scheduler.template work_tile<A>(team.league_rank());
    const int thread = team.team_rank();
    const int row = warp_of(thread) * fragment_rows<Scalar>;
    const DmmaLane<Scalar, A> lane(work, lane_of(thread));
    prefetch_rows(work.c.from_row(row), fragment_rows<Scalar>, lane_of(thread));
    DmmaAccumulators<N> sums = {};
    with_copier<N, threads>(work.b, thread, [&](auto copier) {
      DmmaPipeline<Scalar, A, N, Depth, decltype(copier)>(work, lane, row, copier, smem.stages)
          .multiply(team, sums);
    });
    lane.finish(sums, work.c, row);
  }
};

template <class Scalar>
void launch_kernel(DmmaBlockedSpec /*spec*/, const Pass<Kokkos::Cuda, Scalar>& pass,
                   const DmmaBlockedSpec::Params& params) {
  with_constant<std::size(dmma_blocked_configs)>(params.config, [&](auto number) {
    constexpr DmmaConfig config = dmma_blocked_configs[number];
    constexpr bool narrow = has_narrow(kind_of<Scalar>) && config.serves == DmmaConfig::narrow;
    if constexpr (dmma_takes(kind_of<Scalar>, config, narrow)) {
      using A = std::conditional_t<narrow, Narrow<Scalar>, Scalar>;
      pass.template launch_tiles<BlockedDmma<Scalar, A, config.warps, config.n, config.chunks,
                                             config.per_multiprocessor>>();
    }
  });
}

OBLONG_COMPILE_KERNEL(DmmaBlockedSpec)

}  // namespace oblong::detail
