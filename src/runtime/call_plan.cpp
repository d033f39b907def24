#include "runtime/call_plan.hpp"

#include <algorithm>

namespace oblong::detail {

CallPlan::CallPlan(const Call& call, const Nest& nest, const Planning& planning,
                   Index most_workspace)
    : call_(&call), nest_(&nest), planning_(planning), most_workspace_(most_workspace) {
  const Lowered& whole = nest.product;
  const bool staged = is_staged(call.operation) && whole.shape.k > 0;
  if (is_empty(whole.shape) || (!staged && nest.loops.size() == 0)) {
    whole_ = planning.plan(whole, most_workspace);
  } else if (call.operation == Operation::in_place) {
    whole_ = planning.plan_in_place(whole);
  }
  for_each([&](const PlannedStep& step) {
    const Index sums =
        step.writeback_count > 0 ? step.writebacks[0].rows * step.writebacks[0].cols : 0;
    staged_bytes_ =
        std::max(staged_bytes_, round_up(sums * static_cast<Index>(call.sum_bytes), 128));
    plan_bytes_ = std::max(plan_bytes_, step.plan.workspace_bytes);
    thread_scratch_bytes_ = std::max(thread_scratch_bytes_, step.plan.thread_scratch_bytes);
    has_kernel_workspace_ = has_kernel_workspace_ || detail::has_kernel_workspace(step.plan);
    if (variant_ == variants::none) variant_ = step.plan.variant;
  });
}

void CallPlan::for_each(const std::function<void(const PlannedStep&)>& use) const {
  if (whole_) return use(PlannedStep{{nest_->product}, *whole_});
  for_each_step(*call_, *nest_, [&](const Step& step) { use(planned(step)); });
}

PlannedStep CallPlan::planned(const Step& step) const {
  const Index most = std::min(most_workspace_, most_workspace_bytes - most_staged_bytes);
  PlannedStep result{step, planning_.with_budget(0).plan(step.product, most, step.upper_only)};
  // The kernel that adds slices can mirror them too, which saves a launch.
  if (result.plan.upper_only && result.plan.slices > 1 && step.target == Target::staged &&
      step.writeback_count == 1) {
    result.product.c = step.writebacks[0].c;
    result.target = Target::output;
    result.writeback_count = 0;
  }
  return result;
}

CallPlan CallPlan::best(const Call& call, const Nest& nest, const Options& options,
                        const Device& device) {
  const Planning planning(call, options, device);
  const auto fits = [&](const CallPlan& plans) {
    return options.workspace == nullptr ||
           static_cast<std::size_t>(plans.workspace_bytes()) <= options.workspace_bytes;
  };
  CallPlan plans(call, nest, planning, most_workspace_bytes);
  // Another plan may stage sums that this one does not, so the room is worked out twice.
  for (int attempt = 0; attempt < 2 && !fits(plans); ++attempt) {
    const Index room = static_cast<Index>(options.workspace_bytes) - plans.staged_bytes_;
    plans = CallPlan(call, nest, planning, std::max<Index>(room, 0));
  }
  return plans;
}

std::optional<CallPlan> CallPlan::without_budget() const {
  if (planning_.budget() == 0) return {};
  return CallPlan(*call_, *nest_, planning_.with_budget(0), most_workspace_);
}

std::optional<CallPlan> CallPlan::without_workspace() const {
  if (!has_kernel_workspace_) return {};
  const CallPlan lean(*call_, *nest_, planning_.without_kernel_workspace(), most_workspace_);
  return lean.workspace_bytes() == 0 ? std::optional(lean) : std::nullopt;
}

}  // namespace oblong::detail
