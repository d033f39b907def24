// The plans of the two variants that work on strips. Their tiles follow the product's widths.
#pragma once

#include <vector>

#include "plan/plan.hpp"

namespace oblong::detail {

/// With their modelled times. `hardware` is what the request may use of the device.
std::vector<Plan> strip_plans(const Request& request, const Device& device, Hardware hardware);

}  // namespace oblong::detail
