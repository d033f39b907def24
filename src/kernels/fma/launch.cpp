#include <iterator>

#include "kernels/common/compile.hpp"
#include "kernels/common/inner_product.hpp"
#include "kernels/common/update.hpp"
#include "kernels/fma/blocked.hpp"
#include "kernels/fma/inner_product_loop.hpp"
#include "kernels/fma/small_k.hpp"
#include "kernels/fma/spec.hpp"
#include "kernels/fma/update_loop.hpp"

namespace oblong::detail {

/// What the tiled kernels of one size use on a space.
template <class Space, class Scalar, int Config>
struct Portable {
  static constexpr FmaConfig config = fma_config(is_host<Space>, kind_of<Scalar>, Config);
  using Loop = FmaLoop<Scalar, config.tile.m, config.tile.n, config.tile.k,
                       is_host<Space> ? 1 : fma_lanes, config.k_partitions>;
};

template <class Space, class Scalar>
void launch_kernel(FmaBlockedSpec /*spec*/, const Pass<Space, Scalar>& pass,
                   const FmaBlockedSpec::Params& params) {
  with_constant<fma_configs>(params.config, [&](auto config) {
    pass.template launch_tiles<Blocked<Portable<Space, Scalar, config>>>();
  });
}

template <class Space, class Scalar>
void launch_kernel(FmaSmallKSpec /*spec*/, const Pass<Space, Scalar>& pass,
                   const FmaSmallKSpec::Params& params) {
  with_constant<fma_configs>(params.config, [&](auto config) {
    using Size = Portable<Space, Scalar, config>;
    if constexpr (Size::config.panel_k > 0) pass.template launch_tiles<SmallK<Size>>();
  });
}

template <class Space, class Scalar>
void launch_kernel(FmaUpdateSpec /*spec*/, const Pass<Space, Scalar>& pass,
                   const UpdateParams& params) {
  constexpr PanelConfig config = fma_update_config;
  using Loop = FmaUpdate<Scalar, is_host<Space> ? 1 : config.threads>;
  launch_update<Loop, config.per_multiprocessor>(pass, params);
}

template <class Space, class Scalar>
void launch_kernel(FmaInnerProductSpec /*spec*/, const Pass<Space, Scalar>& pass,
                   const InnerProductParams& params) {
  with_constant<std::size(fma_inner_configs)>(params.config, [&](auto number) {
    constexpr PanelConfig config = fma_inner_configs[number];
    using Loop =
        FmaInnerProduct<Scalar, config.size, config.threads, is_host<Space> ? 1 : config.threads>;
    launch_inner_product<Loop, fma_inner_occupancy(config, kind_of<Scalar>)>(pass, params);
  });
}

OBLONG_COMPILE_KERNEL(FmaBlockedSpec)
OBLONG_COMPILE_KERNEL(FmaSmallKSpec)
OBLONG_COMPILE_KERNEL(FmaUpdateSpec)
OBLONG_COMPILE_KERNEL(FmaInnerProductSpec)

}  // namespace oblong::detail
