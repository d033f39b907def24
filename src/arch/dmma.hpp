// What the kernels on the FP64 tensor cores need of CUDA. Needs compute capability 8.0.
#pragma once

#include <cstdint>
#include <oblong/detail/dmma.hpp>

#include "arch/async_copy.hpp"

namespace oblong::detail {

/// Flips the sign with `flip` of 1 << 31, without the FP64 unit, which the products keep busy.
OBLONG_DEVICE double with_flipped_sign(double value, std::uint32_t flip) {
  return __hiloint2double(__double2hiint(value) ^ static_cast<int>(flip), __double2loint(value));
}

}  // namespace oblong::detail
