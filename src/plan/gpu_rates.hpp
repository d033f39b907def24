// Which kernels an NVIDIA GPU takes, from its published rates.
#pragma once

#include "plan/plan.hpp"

namespace oblong::detail {

/// `capability` is ten times the compute capability, and `built` the newest path in the library.
Hardware hardware_of(int capability, Hardware built);

}  // namespace oblong::detail
