// The small-k variant on Ampere's BF16 tensor cores.
#include "arch/whole_program.hpp"
//
#include "arch/scalars.hpp"
#include "kernel/small_k_bf16.hpp"
#include "mainloop/hmma.hpp"

namespace oblong::detail {

template <class Scalar>
OBLONG_TENSOR_CORE_LAUNCH(launch_hmma_small_k, Scalar) {
  launch_bf16_small_k<HmmaPanel>(label, space, plan, tiling);
}

#define OBLONG_INSTANTIATE(launch, Scalar) template OBLONG_TENSOR_CORE_LAUNCH(launch, Scalar);
OBLONG_FOR_EACH_SINGLE(OBLONG_INSTANTIATE, launch_hmma_small_k)

}  // namespace oblong::detail
