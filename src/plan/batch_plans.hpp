// Lists the plans of the small-batch variant.
#pragma once

#include <vector>

#include "plan/plan.hpp"

namespace oblong::detail {

/// Empty for a single product, and for large matrices that lie one after another.
std::vector<Plan> batch_plans(const Request& request, const Device& device);

}  // namespace oblong::detail
