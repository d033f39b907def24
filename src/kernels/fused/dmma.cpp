// The fused pass on the FP64 tensor cores, in the scratch that Kokkos grants.
#include "arch/whole_program.hpp"
//
#include "arch/reals.hpp"
#include "kernels/fused/dmma_tiles.hpp"
#include "kernels/fused/launch.hpp"
#include "kernels/fused/panel_pass.hpp"

namespace oblong::detail {

template <class Real>
void launch_fused_dmma(const Kokkos::Cuda& space, const FusedJob<Real>& job,
                       const FusedPlan& plan) {
  with_dmma_tiles(job, plan.layout, [&](auto tiles) {
    launch_teams(variants::fused.label(), space, plan.teams,
                 PanelPass<decltype(tiles), OneGroup>(job, plan.layout));
  });
}

#define OBLONG_INSTANTIATE(Real) \
  template void launch_fused_dmma(const Kokkos::Cuda&, const FusedJob<Real>&, const FusedPlan&);
OBLONG_FOR_EACH_REAL(OBLONG_INSTANTIATE)

}  // namespace oblong::detail
