// Puts a plan into words.
#pragma once

#include <oblong/explanation.hpp>

#include "plan/plan.hpp"
#include "problem/lower.hpp"

namespace oblong::detail {

const char* name_of(Variant variant);

Explanation describe(const Lowered& lowered, const Plan& plan, const Device& device);

}  // namespace oblong::detail
