// The plans of a whole call, and the memory that they need together.
#pragma once

#include <functional>
#include <optional>

#include "problem/steps.hpp"
#include "runtime/planning.hpp"

namespace oblong::detail {

struct PlannedStep : Step {
  Plan plan;
};

class CallPlan {
 public:
  /// The fastest, or else the best that the caller's workspace holds. Plans change between releases
  /// and profiles, and a workspace that was once enough must stay so. If none fits, the smallest.
  static CallPlan best(const Call& call, const Nest& nest, const Options& options,
                       const Device& device);

  /// What the call would run with no budget, if it has one.
  [[nodiscard]] std::optional<CallPlan> without_budget() const;
  /// What it would run if no kernel had workspace of its own, if that takes no workspace at all and
  /// this one's kernels do.
  [[nodiscard]] std::optional<CallPlan> without_workspace() const;

  void for_each(const std::function<void(const PlannedStep&)>& use) const;

  /// Staged sums come first in the workspace, and then what a plan asks for.
  [[nodiscard]] Index staged_bytes() const { return staged_bytes_; }
  [[nodiscard]] Index workspace_bytes() const { return staged_bytes_ + plan_bytes_; }
  [[nodiscard]] Index thread_scratch_bytes() const { return thread_scratch_bytes_; }
  /// Of any step's plan.
  [[nodiscard]] bool has_kernel_workspace() const { return has_kernel_workspace_; }
  /// Of the first step.
  [[nodiscard]] Variant variant() const { return variant_; }

 private:
  /// No plan takes more than `most_workspace`, unless it computes the whole call and has a budget.
  CallPlan(const Call& call, const Nest& nest, const Planning& planning, Index most_workspace);

  [[nodiscard]] PlannedStep planned(const Step& step) const;

  const Call* call_;
  const Nest* nest_;
  Planning planning_;
  Index most_workspace_;
  /// If one plan computes the whole call.
  std::optional<Plan> whole_;
  Index staged_bytes_ = 0, plan_bytes_ = 0, thread_scratch_bytes_ = 0;
  bool has_kernel_workspace_ = false;
  Variant variant_ = variants::none;
};

}  // namespace oblong::detail
