#pragma once

#include <cstddef>

namespace oblong {

/// Enough workspace for any call. None takes more unless Options::workspace_budget allows it.
inline constexpr std::size_t max_workspace_bytes = std::size_t{32} << 20;

/// Which index of a rank-3 View numbers the matrices.
enum class BatchIndex { first, last };

/// The optional last argument of every call. It gains members over time, so set them by name.
struct Options {
  /// With false, only plain multiply-adds are used. Both settings keep full accuracy.
  bool tensor_cores = true;
  /// Memory for partial sums and packed operands, in place of the library's own. It is aligned to
  /// 16 bytes, the execution space can reach it, and nothing else uses it until the call's work is
  /// done.
  void* workspace = nullptr;
  /// With less than oblong::explain reports for the call, a slower plan runs. It takes the place of
  /// workspace_budget.
  std::size_t workspace_bytes = 0;
  /// For oblong::batched_gemm. It is never guessed from the layout.
  BatchIndex batch_index = BatchIndex::first;
  /// For the MPI calls: verify, with a second collective, that the ranks make the same call.
  bool check_ranks = false;
  /// With true, no kernel scales and rounds an input; see docs/accuracy.md.
  bool exact_inputs = false;
  /// The bytes of workspace that the library may take where that is faster; SIZE_MAX for no limit.
  /// 0 means the environment's OBLONG_WORKSPACE_BUDGET. max_workspace_bytes is always allowed.
  std::size_t workspace_budget = 0;
};

}  // namespace oblong
