// The fused pass on Hopper's FP64 tensor cores, in deep scratch.
#include "arch/whole_program.hpp"
//
#include "arch/deep_scratch.hpp"
#include "arch/reals.hpp"
#include "kernels/fused/dmma_tiles.hpp"
#include "kernels/fused/launch.hpp"
#include "kernels/fused/panel_pass.hpp"

namespace oblong::detail {

/// Each has a hardware barrier of its own.
struct WarpGroups {
  static constexpr Resources resources = fused_deep;

  OBLONG_DEVICE static void barrier(const CudaTeam& /*team*/, int group, int threads) {
    sync_warps(1 + group, threads);
  }
};

template <class Real>
void launch_fused_deep_dmma(const Kokkos::Cuda& space, const FusedJob<Real>& job,
                            const FusedPlan& plan) {
  with_dmma_tiles(job, plan.layout, [&](auto tiles) {
    launch_deep_teams(variants::fused.label(), space, plan.teams,
                      PanelPass<decltype(tiles), WarpGroups>(job, plan.layout));
  });
}

#define OBLONG_INSTANTIATE(Real)                                                   \
  template void launch_fused_deep_dmma(const Kokkos::Cuda&, const FusedJob<Real>&, \
                                       const FusedPlan&);
OBLONG_FOR_EACH_REAL(OBLONG_INSTANTIATE)

}  // namespace oblong::detail
