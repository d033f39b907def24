// Puts a plan into words.
#pragma once

#include <oblong/explanation.hpp>

#include "plan/plan.hpp"

namespace oblong::detail {

Explanation describe(const Shape& shape, const Plan& plan, const Device& device);

/// Sets what a larger budget would buy. `plan` is the choice under `budget`, as Request has it, and
/// `unlimited` that under no limit.
void describe_budget_gain(const Plan& plan, Index budget, const Plan& unlimited,
                          Explanation& explanation);

}  // namespace oblong::detail
