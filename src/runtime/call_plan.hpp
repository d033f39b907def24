// The plans of a whole call, and the memory that they need together.
#pragma once

#include <functional>
#include <optional>

#include "problem/steps.hpp"
#include "runtime/planning.hpp"

namespace oblong::detail {

class CallPlan {
 public:
  /// The fastest, or else the best that the caller's workspace holds. Plans change between releases
  /// and profiles, and a workspace that was once enough must stay so. If none fits, the smallest.
  /// Throws oblong::Error if no kernel takes the call.
  static CallPlan best(const Call& call, const Nest& nest, const Planning& planning,
                       Index own_workspace_bytes = unlimited_budget);

  /// What the call would run with no budget, if it has one.
  [[nodiscard]] std::optional<CallPlan> without_budget() const;
  /// What it would run without the workspace that only makes it faster, if it then takes none.
  [[nodiscard]] std::optional<CallPlan> without_workspace() const;

  void for_each(const std::function<void(const Step&, const Plan&)>& use) const;

  [[nodiscard]] const Route& route() const { return planning_.route(); }
  /// The workspace holds staged sums, then widened inputs, and then what a plan asks for.
  [[nodiscard]] Index widened_start() const { return staged_bytes_; }
  [[nodiscard]] Index plan_start() const { return staged_bytes_ + widened_bytes_; }
  [[nodiscard]] Index workspace_bytes() const { return plan_start() + plan_bytes_; }
  [[nodiscard]] Index thread_scratch_bytes() const { return thread_scratch_bytes_; }
  /// Whether it takes workspace that it may be able to do without.
  [[nodiscard]] bool has_optional_workspace() const;
  /// Of the first step.
  [[nodiscard]] const Plan& first_plan() const { return first_plan_; }
  [[nodiscard]] const Shape& first_shape() const { return first_shape_; }

 private:
  /// Empty if some step has no kernel. No plan takes more than `most_workspace`, unless it computes
  /// the whole call and has a budget.
  static std::optional<CallPlan> make(const Call& call, const Nest& nest, const Planning& planning,
                                      Index most_workspace);

  CallPlan(const Call& call, const Nest& nest, const Planning& planning, Index most_workspace)
      : call_(&call), nest_(&nest), planning_(planning), most_workspace_(most_workspace) {}

  /// Plans the steps on the way. `use` gets a null plan for one that has no kernel.
  void for_each_step(const std::function<void(const Step&, const Plan*)>& use) const;
  void count(const Shape& shape, const Plan& plan);

  const Call* call_;
  const Nest* nest_;
  Planning planning_;
  Index most_workspace_;
  /// Whether the first plan computes the whole call.
  bool is_whole_ = false;
  Plan first_plan_ = {};
  Shape first_shape_ = {};
  Index staged_bytes_ = 0, widened_bytes_ = 0, plan_bytes_ = 0, thread_scratch_bytes_ = 0;
  bool has_kernel_workspace_ = false;
};

}  // namespace oblong::detail
