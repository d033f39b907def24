// A plan for every kernel that a device may be given.
#pragma once

#include <utility>
#include <vector>

#include "plan/plan.hpp"

namespace oblong::detail {

/// Plans for 1 x 1 products, each with its k. The deep ones are split into few slices and into
/// many.
std::vector<std::pair<Index, Plan>> plan_each_kernel(ScalarKind scalar, Device device);

}  // namespace oblong::detail
