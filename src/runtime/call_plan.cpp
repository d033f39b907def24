#include "runtime/call_plan.hpp"

#include <algorithm>

#include "problem/refuse.hpp"
#include "problem/widening.hpp"

namespace oblong::detail {

std::optional<CallPlan> CallPlan::make(const Call& call, const Nest& nest, const Planning& planning,
                                       Index most_workspace) {
  const Route& route = planning.route();
  if (route.way == Route::Way::widened && most_workspace < 2 * least_widening_room) return {};
  CallPlan plans(call, nest, planning, most_workspace);
  const bool staged = is_staged(call.operation) && nest.product.shape.k > 0;
  const bool is_one_product = is_empty(nest.product.shape) || (!staged && nest.loops.size() == 0);
  if (route.keeps_products() && (is_one_product || call.operation == Operation::in_place)) {
    const Lowered whole = routed_product(route, call, nest.product);
    if (const std::optional<Plan> plan =
            is_one_product ? planning.plan(whole, most_workspace) : planning.plan_in_place(whole)) {
      plans.is_whole_ = true;
      plans.count(whole.shape, *plan);
      return plans;
    }
    if (is_one_product) return {};
  }
  bool has_kernels = true;
  plans.for_each_step([&](const Step& step, const Plan* plan) {
    has_kernels = has_kernels && plan != nullptr;
    if (!has_kernels) return;
    const Index sums =
        step.writeback_count > 0 ? step.writebacks[0].rows * step.writebacks[0].cols : 0;
    plans.staged_bytes_ =
        std::max(plans.staged_bytes_, round_up(sums * static_cast<Index>(call.sum_bytes), 128));
    plans.widened_bytes_ = std::max(plans.widened_bytes_, step.widened_bytes);
    plans.count(step.product.shape, *plan);
  });
  return has_kernels ? std::optional(plans) : std::nullopt;
}

void CallPlan::count(const Shape& shape, const Plan& plan) {
  plan_bytes_ = std::max(plan_bytes_, plan.workspace_bytes);
  thread_scratch_bytes_ = std::max(thread_scratch_bytes_, plan.thread_scratch_bytes);
  has_kernel_workspace_ = has_kernel_workspace_ || has_kernel_workspace(plan);
  if (first_shape_.batch > 0) return;
  first_shape_ = shape;
  first_plan_ = plan;
}

void CallPlan::for_each(const std::function<void(const Step&, const Plan&)>& use) const {
  if (is_whole_) return use(Step{routed_product(route(), *call_, nest_->product)}, first_plan_);
  for_each_step([&](const Step& step, const Plan* plan) { use(step, *plan); });
}

void CallPlan::for_each_step(const std::function<void(const Step&, const Plan*)>& use) const {
  const bool widens = route().way == Route::Way::widened;
  const Index staged = is_staged(call_->operation) ? most_staged_bytes : 0;
  const Index rest = std::min(most_workspace_, most_workspace_bytes - staged);
  const Index widening_room = widens ? rest / 2 : 0;
  const Planning planning = planning_.with_budget(0);
  const auto plan_and_use = [&](Step step) {
    const std::optional<Plan> plan =
        planning.plan(step.product, rest - widening_room, step.upper_only);
    // The kernel that adds slices can mirror them too, which saves a launch.
    if (plan && plan->upper_only && plan->slices > 1 && step.target == Target::staged &&
        !step.adds && step.writeback_count == 1) {
      step.product.c = step.writebacks[0].c;
      step.target = Target::output;
      step.writeback_count = 0;
    }
    use(step, plan ? &*plan : nullptr);
  };
  // By reference, so that std::function allocates nothing.
  const auto route_step = [&](const Step& step) {
    for_each_routed_step(route(), *call_, step, widening_room, std::cref(plan_and_use));
  };
  detail::for_each_step(*call_, *nest_, std::cref(route_step));
}

CallPlan CallPlan::best(const Call& call, const Nest& nest, const Planning& planning,
                        Index own_workspace_bytes) {
  std::optional<CallPlan> smallest;
  for (const Route& route : routes_for(call, nest.product, planning.is_for_cpu())) {
    Index room = most_workspace_bytes;
    // Another plan may stage sums that this one does not, so the room is worked out twice.
    for (int attempt = 0; attempt < 3; ++attempt) {
      const std::optional<CallPlan> plans = make(call, nest, planning.on(route), room);
      if (!plans) break;
      if (plans->workspace_bytes() <= own_workspace_bytes) return *plans;
      room = std::max<Index>(own_workspace_bytes - plans->staged_bytes_, 0);
      smallest = plans;
    }
  }
  if (smallest) return *smallest;
  refuse(call,
         "the product has more tiles than one launch can number, or needs a kernel "
         "that this device is too small for");
}

std::optional<CallPlan> CallPlan::without_budget() const {
  if (planning_.budget() == 0) return {};
  return make(*call_, *nest_, planning_.with_budget(0), most_workspace_);
}

bool CallPlan::has_optional_workspace() const {
  const bool has_generic_way = call_->generic && route().way != Route::Way::generic;
  return has_kernel_workspace_ || (has_generic_way && workspace_bytes() > 0);
}

std::optional<CallPlan> CallPlan::without_workspace() const {
  if (!has_optional_workspace()) return {};
  const Planning planning = planning_.without_kernel_workspace();
  for (const Route& route : routes_for(*call_, nest_->product, planning.is_for_cpu())) {
    const std::optional<CallPlan> lean = make(*call_, *nest_, planning.on(route), most_workspace_);
    if (lean && lean->workspace_bytes() == 0) return lean;
  }
  return {};
}

}  // namespace oblong::detail
