// The shared memory of the portable kernels for thin products.
#pragma once

#include "arch/vec128.hpp"
#include "kernels/fma/sizes.hpp"

namespace oblong::detail {

template <class Scalar>
struct FmaPanels {
  alignas(Vec128<Scalar>) Scalar cells[fma_panels.bytes / sizeof(Scalar)];
};

}  // namespace oblong::detail
