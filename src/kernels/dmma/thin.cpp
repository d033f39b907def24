// The update, the inner product and SYRK on the FP64 tensor cores.
#include "arch/whole_program.hpp"
//
#include "kernels/common/compile.hpp"
#include "kernels/common/inner_product.hpp"
#include "kernels/common/update.hpp"
#include "kernels/dmma/inner_product_loop.hpp"
#include "kernels/dmma/spec.hpp"
#include "kernels/dmma/syrk.hpp"
#include "kernels/dmma/update_loop.hpp"

namespace oblong::detail {

template <class Scalar>
void launch_kernel(DmmaUpdateSpec /*spec*/, const Pass<Kokkos::Cuda, Scalar>& pass,
                   const UpdateParams& params) {
  with_constant<std::size(dmma_update_configs)>(params.config, [&](auto number) {
    with_element_of_a(pass, [&](auto zero) {
      using A = decltype(zero);
      constexpr PanelConfig config = dmma_update_configs[decltype(number)::value];
      using Loop = DmmaUpdate<Scalar, config.threads, config.size, A>;
      constexpr bool is_float_basis = !std::is_same_v<A, Scalar> && !is_complex<Scalar>;
      if constexpr (config.size <= deepest_wide_update || is_float_basis)
        launch_update<Loop, config.per_multiprocessor, config.early, A>(pass, params);
    });
  });
}

template <class Scalar>
void launch_kernel(DmmaInnerProductSpec /*spec*/, const Pass<Kokkos::Cuda, Scalar>& pass,
                   const InnerProductParams& params) {
  with_constant<std::size(dmma_inner_configs)>(params.config, [&](auto number) {
    with_element_of_a(pass, [&](auto zero) {
      using A = decltype(zero);
      constexpr PanelConfig config = dmma_inner_configs[decltype(number)::value];
      using Loop = DmmaInnerProduct<Scalar, config.threads, config.size, A>;
      launch_inner_product<Loop, config.per_multiprocessor, A>(pass, params);
    });
  });
}

template <class Scalar>
void launch_kernel(DmmaSyrkSpec /*spec*/, const Pass<Kokkos::Cuda, Scalar>& pass,
                   const DmmaSyrkSpec::Params& params) {
  with_constant<std::size(syrk_sides)>(params.config, [&](auto number) {
    pass.launch(pass.plan.slices, Syrk<syrk_sides[number]>(pass.problem, pass.plan.slices));
  });
}

OBLONG_COMPILE_KERNEL(DmmaUpdateSpec)
OBLONG_COMPILE_KERNEL(DmmaInnerProductSpec)
OBLONG_COMPILE_KERNEL(DmmaSyrkSpec)

}  // namespace oblong::detail
