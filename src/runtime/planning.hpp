// A plan for one of a call's products.
#pragma once

#include <oblong/detail/call.hpp>

#include "plan/plan.hpp"

namespace oblong::detail {

class Planning {
 public:
  Planning(const Call& call, const Options& options, const Device& device)
      : call_(&call),
        tensor_cores_(options.tensor_cores),
        exact_inputs_(options.exact_inputs),
        device_(device) {}

  [[nodiscard]] Planning with_exact_inputs() const {
    Planning exact = *this;
    exact.exact_inputs_ = true;
    return exact;
  }

  /// Throws oblong::Error if no kernel takes the product.
  [[nodiscard]] Plan plan(const Lowered& product, Index most_workspace,
                          bool upper_only = false) const;
  /// Empty unless one kernel can write the product over its own A.
  [[nodiscard]] std::optional<Plan> plan_in_place(const Lowered& product) const;

 private:
  const Call* call_;
  bool tensor_cores_, exact_inputs_;
  Device device_;
};

}  // namespace oblong::detail
