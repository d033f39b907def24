// The small-k variant on the FP64 tensor cores. Once the panel is staged, each warp streams its own
// rows past it and waits for no other.
#include "arch/whole_program.hpp"
//
#include <iterator>

#include "kernels/common/compile.hpp"
#include "kernels/common/prefetch.hpp"
#include "kernels/dmma/spec.hpp"
#include "kernels/dmma/warp_mma.hpp"

namespace oblong::detail {

template <class Scalar, int WarpCount, int N, int Chunks, int TeamsPerMultiprocessor>
struct SmallKDmma {
  struct alignas(128) SharedStorage {
    char panel[Chunks][N * dmma_chunk_bytes];
  };
  static constexpr int threads = WarpCount * warp_size;
  static constexpr Resources resources =
      dmma_resources({WarpCount, N, Chunks, TeamsPerMultiprocessor}, kind_of<Scalar>, true);
  static constexpr int chunk_k = dmma_chunk_k<Scalar>;
  static constexpr int tile_m = WarpCount * fragment_rows<Scalar>;

  TileScheduler<Scalar> scheduler;

  OBLONG_DEVICE void operator()(const Kokkos::TeamPolicy<Kokkos::Cuda>::member_type& team) const {
    const std::uint32_t panel = shared_address(&uniform_shared_storage<SharedStorage>(team));
    const auto stage_at = [panel](int k) {
      return panel + k * N * static_cast<int>(sizeof(Scalar));
    };
    const int thread = team.team_rank();
    const WorkTile<Scalar> work = scheduler.work_tile(team.league_rank());
    const int depth = work.a.k;
    with_column_copier<N, threads>(work.b, thread, [&](const auto& copier) {
      OBLONG_NO_UNROLL
      for (int k = 0; k < depth; k += chunk_k) copier.copy_until(stage_at(k), k, depth);
    });
    const DmmaLane<Scalar> lane(work, lane_of(thread));
    DmmaMultiplier<Scalar, N, typename ByColumns<Scalar, N, threads, 1>::Reader> multiplier(work,
                                                                                            lane);
    int row = warp_of(thread) * fragment_rows<Scalar>;
    RowLoader<Scalar> loader = lane.loader(work.a, row);
    RowChunk<Scalar> next = loader.load_until(0, depth, lane.access());
    wait_for_copies<0>();
    team.team_barrier();

    OBLONG_NO_UNROLL
    for (; row < work.c.rows; row += tile_m) {
      prefetch_rows(work.c.from_row(row), fragment_rows<Scalar>, lane_of(thread));
      DmmaAccumulators<N> sums = {};
      OBLONG_NO_UNROLL
      for (int k = 0; k < depth; k += chunk_k) {
        const RowChunk<Scalar> a = next;
        const bool last = k + chunk_k >= depth;
        if (last) loader = lane.loader(work.a, row + tile_m);
        next = loader.load_until(last ? 0 : k + chunk_k, depth, lane.access());
        multiplier.start(stage_at(k));
        multiplier.add(sums, a, stage_at(k));
      }
      lane.finish(sums, work.c, row);
    }
  }
};

template <class Scalar>
void launch_kernel(DmmaSmallKSpec /*spec*/, const Pass<Kokkos::Cuda, Scalar>& pass,
                   const DmmaSmallKSpec::Params& params) {
  with_constant<std::size(dmma_small_k_configs)>(params.config, [&](auto number) {
    constexpr DmmaConfig config = dmma_small_k_configs[number];
    if constexpr (dmma_takes(kind_of<Scalar>, config)) {
      pass.template launch_tiles<
          SmallKDmma<Scalar, config.warps, config.n, config.chunks, config.per_multiprocessor>>();
    }
  });
}

OBLONG_COMPILE_KERNEL(DmmaSmallKSpec)

}  // namespace oblong::detail
