// The planner's estimate of a plan's time. It only has to rank plans.
#pragma once

#include "plan/kernels.hpp"

namespace oblong::detail {

/// `request` is as the kernel takes it, so already transposed if the plan says so.
double modelled_nanoseconds(const Plan& plan, const Kernel& kernel, const Request& request,
                            const Device& device);

}  // namespace oblong::detail
