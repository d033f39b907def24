// The plans of the variants for thin products. Their tiles follow the product's widths.
#pragma once

#include <vector>

#include "plan/plan.hpp"

namespace oblong::detail {

/// With their modelled times. `hardware` is what the request may use of the device. Unless
/// `exhaustive`, plans that would read a matrix once for each pair of vectors are left out.
std::vector<Plan> strip_plans(const Request& request, const Device& device, Hardware hardware,
                              bool exhaustive);

}  // namespace oblong::detail
