// The small-k variant on Ampere's BF16 tensor cores.
#include "arch/whole_program.hpp"
//
#include "kernels/common/compile.hpp"
#include "kernels/split_float/hmma_loop.hpp"
#include "kernels/split_float/small_k.hpp"
#include "kernels/split_float/spec.hpp"

namespace oblong::detail {

template <class Scalar>
void launch_kernel(HmmaSmallKSpec /*spec*/, const Pass<Kokkos::Cuda, Scalar>& pass,
                   const HmmaSmallKSpec::Params& params) {
  launch_bf16_small_k<HmmaSmallKSpec, HmmaPanel>(pass, params.config);
}

OBLONG_COMPILE_KERNEL(HmmaSmallKSpec)

}  // namespace oblong::detail
