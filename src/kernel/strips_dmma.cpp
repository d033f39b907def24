// The update and the inner product on the FP64 tensor cores.
#include "arch/whole_program.hpp"
//
#include "arch/scalars.hpp"
#include "kernel/inner_product.hpp"
#include "kernel/triangle.hpp"
#include "kernel/update.hpp"
#include "mainloop/dmma_inner_product.hpp"
#include "mainloop/dmma_update.hpp"

namespace oblong::detail {

template <class Scalar>
OBLONG_TENSOR_CORE_LAUNCH(launch_dmma_update, Scalar) {
  with_constant<std::size(dmma_update_teams)>(plan.size, [&](auto size) {
    constexpr StripTeam team = dmma_update_teams[size];
    using Kernel = Update<DmmaUpdate<Scalar, team.threads, team.size>, team.per_multiprocessor>;
    launch_teams(label, space, tiling.parts() * plan.crew, Kernel(tiling, plan));
  });
}

template <class Scalar>
OBLONG_TENSOR_CORE_LAUNCH(launch_dmma_inner_product, Scalar) {
  if constexpr (std::is_same_v<Scalar, double>) {
    if (plan.size >= first_triangle) {
      return with_constant<std::size(triangle_teams)>(plan.size - first_triangle, [&](auto size) {
        launch_teams(label, space, plan.slices, Triangle<size>(tiling.problem(), plan));
      });
    }
  }
  with_constant<std::size(dmma_inner_teams)>(plan.size, [&](auto size) {
    constexpr StripTeam team = dmma_inner_teams[size];
    using Loop = DmmaInnerProduct<Scalar, team.threads, team.size>;
    launch_inner_teams<Loop, team.per_multiprocessor>(label, space, plan, tiling);
  });
}

#define OBLONG_INSTANTIATE(launch, Scalar) template OBLONG_TENSOR_CORE_LAUNCH(launch, Scalar);
OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, launch_dmma_update)
OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, launch_dmma_inner_product)

}  // namespace oblong::detail
