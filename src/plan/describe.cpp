#include "plan/describe.hpp"

#include <algorithm>
#include <cmath>
#include <ostream>
#include <string>
#include <utility>

#include "plan/counted.hpp"

namespace oblong::detail {

Explanation describe(const Shape& shape, const Plan& plan, const Device& device) {
  Explanation result;
  result.variant = plan.variant.name();
  result.reason = plan.variant == variants::none ? "C is empty"
                                                 : "the library holds no kernels for these scalars";
  Shape taken = shape;
  if (plan.transposed) std::swap(taken.m, taken.n);
  with_kernel(plan,
              [&](auto spec, const auto& params) { spec.explain(plan, params, taken, result); });
  result.device = device.name;
  result.tensor_cores = plan.needs.has_any(capability::tensor_cores);
  if (result.tensor_cores)
    result.path = device.capabilities.has(capability::wgmma) ? "Hopper" : "Ampere";
  result.m = shape.m;
  result.n = shape.n;
  result.k = shape.k;
  result.transposed = plan.transposed;
  result.tile_m = plan.tile.m;
  result.tile_n = plan.tile.n;
  result.tile_k = plan.tile.k;
  result.teams = static_cast<int>(plan.teams);
  result.slices = plan.slices;
  result.passes = plan.passes;
  result.workspace_bytes = plan.workspace_bytes;
  return result;
}

void describe_budget_gain(const Plan& plan, Index budget, const Plan& unlimited,
                          Explanation& explanation) {
  const Index allowed = std::max(budget, most_workspace_bytes);
  if (unlimited.workspace_bytes <= allowed || unlimited.nanoseconds >= plan.nanoseconds) return;
  explanation.useful_budget_bytes = unlimited.workspace_bytes;
  explanation.budget_speedup = plan.nanoseconds / unlimited.nanoseconds;
}

}  // namespace oblong::detail

std::ostream& oblong::operator<<(std::ostream& out, const Explanation& explanation) {
  using detail::counted;
  const Explanation& e = explanation;
  out << e.m << " x " << e.n << " x " << e.k << " on " << e.device << ": " << e.variant << '\n'
      << "  why:   " << e.reason << '\n';
  if (e.teams > 0) {
    out << "  how:   " << e.vectors << (e.vectors.empty() ? "" : " ")
        << (e.tensor_cores ? "tensor cores as on " + e.path : "multiply-adds") << ", tiles of "
        << e.tile_m << " x " << e.tile_n << (e.tile_k > 0 ? " x " + std::to_string(e.tile_k) : "")
        << (e.transposed ? " of the transposed product, " : ", ")
        << counted(e.teams, "team", "teams") << '\n';
  }
  if (e.passes > 1 || e.workspace_bytes > 0) {
    out << "  k in:  " << counted(e.slices, "slice", "slices") << ", "
        << counted(e.passes, "pass", "passes") << ", " << e.workspace_bytes
        << " bytes of workspace\n";
  }
  if (e.useful_budget_bytes > 0) {
    // Rounded up, so that the figure serves as a budget.
    out << "  more:  a workspace budget of " << detail::ceil_div(e.useful_budget_bytes, 1 << 20)
        << " MiB would make it about " << std::max(1L, std::lround(100 * (e.budget_speedup - 1)))
        << "% faster\n";
  }
  return out;
}
