// A plan for one of a call's products.
#pragma once

#include <oblong/detail/call.hpp>

#include "plan/budget.hpp"
#include "plan/plan.hpp"
#include "problem/route.hpp"

namespace oblong::detail {

class Planning {
 public:
  /// Throws oblong::Error if the environment's budget is needed and is no size.
  Planning(const Call& call, const Options& options, const Device& device)
      : call_(&call),
        tensor_cores_(options.tensor_cores),
        exact_inputs_(options.exact_inputs),
        budget_(budget_of(options)),
        device_(device) {}

  /// As in Request.
  [[nodiscard]] Index budget() const { return budget_; }

  [[nodiscard]] Planning with_budget(Index budget) const {
    Planning other = *this;
    other.budget_ = budget;
    return other;
  }

  [[nodiscard]] const Route& route() const { return route_; }
  [[nodiscard]] bool is_for_cpu() const { return is_cpu(device_); }

  [[nodiscard]] Planning on(const Route& route) const {
    Planning other = *this;
    other.route_ = route;
    return other;
  }

  [[nodiscard]] Planning without_kernel_workspace() const {
    Planning lean = with_budget(0);
    lean.kernel_workspace_ = false;
    return lean;
  }

  /// Empty if no kernel takes the product, which is as the route has made it.
  [[nodiscard]] std::optional<Plan> plan(const Lowered& product, Index most_workspace,
                                         bool upper_only = false) const;
  /// Empty unless one kernel can write the product over its own A.
  [[nodiscard]] std::optional<Plan> plan_in_place(const Lowered& product) const;

 private:
  const Call* call_;
  bool tensor_cores_, exact_inputs_, kernel_workspace_ = true;
  Index budget_;
  Device device_;
  Route route_ = {};
};

}  // namespace oblong::detail
