// Cuts a call into steps that kernels take: those of a nest's loops, and for a Gram matrix or a
// product in place, those whose sums fit the workspace.
#pragma once

#include <functional>
#include <oblong/detail/call.hpp>
#include <oblong/detail/problem.hpp>
#include <oblong/options.hpp>

#include "problem/lower.hpp"

namespace oblong::detail {

/// The other half of the workspace is left to the slices of k.
inline constexpr auto most_staged_bytes = static_cast<Index>(max_workspace_bytes / 2);

/// Staged sums go to the start of the workspace, without alpha and beta.
enum class Target { output, staged, added_to_staged };

/// A product, and what becomes of it. Pointers to staged sums are null, so that a plan does not
/// depend on where the workspace lies.
struct Step {
  Lowered product;
  Target target = Target::output;
  /// Whether only the sums on and above the diagonal are used.
  bool upper_only = false;
  int writeback_count = 0;
  Writeback writebacks[2] = {};
};

/// For a call whose output has elements, and terms if it is staged. The steps must run in this
/// order.
void for_each_step(const Call& call, const Nest& nest, const std::function<void(const Step&)>& use);

}  // namespace oblong::detail
