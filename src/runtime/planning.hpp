// A plan for one of a call's products.
#pragma once

#include <oblong/detail/call.hpp>

#include "plan/budget.hpp"
#include "plan/plan.hpp"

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

  [[nodiscard]] Planning without_kernel_workspace() const {
    Planning lean = with_budget(0);
    lean.kernel_workspace_ = false;
    return lean;
  }

  /// Throws oblong::Error if no kernel takes the product.
  [[nodiscard]] Plan plan(const Lowered& product, Index most_workspace,
                          bool upper_only = false) const;
  /// Empty unless one kernel can write the product over its own A.
  [[nodiscard]] std::optional<Plan> plan_in_place(const Lowered& product) const;

 private:
  const Call* call_;
  bool tensor_cores_, exact_inputs_, kernel_workspace_ = true;
  Index budget_;
  Device device_;
};

}  // namespace oblong::detail
