// Cuts a Gram matrix, or a product in place, into steps whose sums fit the workspace.
#pragma once

#include <functional>
#include <oblong/detail/call.hpp>
#include <oblong/detail/problem.hpp>
#include <oblong/options.hpp>

namespace oblong::detail {

/// The other half of the workspace is left to the slices of k.
inline constexpr auto most_staged_bytes = static_cast<Index>(max_workspace_bytes / 2);

/// A product, and what becomes of it.
struct Step {
  Lowered product;
  /// With any, the product is staged: it goes to the start of the workspace without alpha and beta.
  /// Pointers to there are null, so that a plan does not depend on where the workspace lies.
  int handover_count = 0;
  Handover handovers[2] = {};
};

/// For a product that has terms. The steps must run in this order.
void for_each_step(const Call& call, const Lowered& whole,
                   const std::function<void(const Step&)>& use);

}  // namespace oblong::detail
