// Puts a plan into words.
#pragma once

#include <oblong/explanation.hpp>

#include "plan/plan.hpp"

namespace oblong::detail {

Explanation describe(const Shape& shape, const Plan& plan, const Device& device);

}  // namespace oblong::detail
