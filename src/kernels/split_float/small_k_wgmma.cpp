// The small-k variant on Hopper's BF16 tensor cores.
#include "arch/whole_program.hpp"
//
#include "kernels/common/compile.hpp"
#include "kernels/split_float/small_k.hpp"
#include "kernels/split_float/spec.hpp"
#include "kernels/split_float/wgmma_products.hpp"

namespace oblong::detail {

template <class Scalar>
void launch_kernel(WgmmaSmallKSpec /*spec*/, const Pass<Kokkos::Cuda, Scalar>& pass,
                   const WgmmaSmallKSpec::Params& params) {
  launch_bf16_small_k<WgmmaSmallKSpec, WgmmaPanel>(pass, params.config);
}

OBLONG_COMPILE_KERNEL(WgmmaSmallKSpec)

}  // namespace oblong::detail
