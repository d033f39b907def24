// Cuts a product into steps whose inputs of another type than the sums fit the workspace.
#pragma once

#include "problem/steps.hpp"

namespace oblong::detail {

/// With less workspace, the steps would be too short.
inline constexpr Index least_widening_room = Index{1} << 20;

/// Whether the copies would cost little beside the product.
bool pays_to_widen(const Kinds& kinds, const Lowered& product);

void for_each_widened_step(const Call& call, const Step& step, Index room,
                           const std::function<void(const Step&)>& use);

}  // namespace oblong::detail
