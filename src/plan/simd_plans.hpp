// Lists the plans for a CPU's vectors.
#pragma once

#include <vector>

#include "plan/plan.hpp"

namespace oblong::detail {

/// Empty for a product that the portable kernels take better, or alone.
std::vector<Plan> simd_plans(const Request& request, const Device& device, bool exhaustive);

}  // namespace oblong::detail
