// Chooses the fused kernel for a pass, and lays out its panels.
#pragma once

#include <oblong/detail/scalar_kind.hpp>
#include <optional>

#include "kernels/fused/job.hpp"
#include "kernels/fused/sizes.hpp"
#include "plan/decomposition.hpp"
#include "plan/device.hpp"

namespace oblong::detail {

namespace variants {
inline constexpr Variant fused{"oblong::fused"};
}  // namespace variants

enum class FusedKernel { simd, narrowest, narrow, shared_rows, fma, dmma, deep_dmma };

/// Some rows of V or W in shared memory, in the order that they have in global memory.
struct PanelLayout {
  bool by_rows;
  /// In reals: before its first line, between its lines, and in all.
  int start, pitch, size;
};

/// Shared memory holds the coefficients, and then for each group V, W and perhaps the new W.
struct FusedLayout {
  /// Of a panel.
  int rows;
  int groups;
  PanelLayout v, w;
  bool in_place;
  /// Whether the lines of the wider matrix are an odd number of reals apart.
  bool odd_pitch;
  int coefficient_bytes, group_bytes;
};

struct FusedPlan {
  FusedKernel kernel;
  Simd simd;
  int teams;
  /// Of the teams' partial sums, in workspace.
  Index partial_bytes;
  /// A CPU uses only the rows.
  FusedLayout layout;
};

/// Empty if no kernel holds so many columns. With little workspace there are fewer teams, but never
/// none.
std::optional<FusedPlan> plan_fused(const BlockPass& pass, ScalarKind scalar, const Device& device,
                                    Index workspace_bytes);

}  // namespace oblong::detail
