// The split-K reduction into a C of 16 bits.
#pragma once

#include "kernels/common/split_k.hpp"

namespace oblong::detail {

/// Defined for the spaces that have the 16-bit kernels.
template <class Space>
void launch_half_reduction(const Space& space, const AddSlices<float>& job,
                           const Decomposition& plan);

}  // namespace oblong::detail
