// Cuts a call into steps that kernels take: those of a nest's loops, and for a Gram matrix or a
// product in place, those whose sums fit the workspace.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <oblong/detail/call.hpp>
#include <oblong/detail/problem.hpp>
#include <oblong/options.hpp>

#include "problem/lower.hpp"

namespace oblong::detail {

/// The other half of the workspace is left to the slices of k.
inline constexpr auto most_staged_bytes = static_cast<Index>(max_workspace_bytes / 2);

/// Staged sums go to the start of the workspace, without alpha and beta.
enum class Target { output, staged };

/// A product, and what becomes of it. Pointers into workspace count from null, so that a plan does
/// not depend on where it lies.
struct Step {
  Lowered product;
  Target target = Target::output;
  /// Whether only the sums on and above the diagonal are used.
  bool upper_only = false;
  int writeback_count = 0;
  Writeback writebacks[2] = {};
  /// Whether the product is added to what earlier steps left, and whether with a minus sign.
  bool adds = false, negated = false;
  /// These come before the product.
  int widening_count = 0;
  Widening widenings[2] = {};
  Index widened_bytes = 0;
};

/// Also from null.
inline void* offset_by(const void* data, Index bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(reinterpret_cast<std::intptr_t>(data) + bytes);
}

inline void* advanced(const void* data, Index elements, const Operand& operand) {
  return offset_by(data, elements * static_cast<Index>(operand.element_bytes));
}

struct Range {
  Index first, count;
};

inline Range range_from(Index first, Index size, Index extent) {
  return {first, std::min(size, extent - first)};
}

/// At most `most`, and in whole tiles if possible.
Index block_size(Index extent, Index most);

Lowered block_of(const Call& call, Lowered product, const Range& rows, const Range& cols);

/// For a call whose output has elements, and terms if it is staged. The steps must run in this
/// order.
void for_each_step(const Call& call, const Nest& nest, const std::function<void(const Step&)>& use);

}  // namespace oblong::detail
