#include "plan/each_kernel.hpp"

#include <algorithm>

#include "plan/strips.hpp"

namespace oblong::detail {

std::vector<std::pair<Index, Plan>> plan_each_kernel(ScalarKind scalar, Device device) {
  std::vector<std::pair<Index, Plan>> products;
  // One plan for each distinct kernel.
  const auto add = [&](const Request& request) {
    for (const Plan& plan : all_plans(request, device)) {
      const auto same_kernel = [&](const std::pair<Index, Plan>& product) {
        const Plan& other = product.second;
        return plan.variant == other.variant && plan.engine == other.engine &&
               plan.size == other.size && plan.in_runs == other.in_runs;
      };
      if (!plan.swapped && std::none_of(products.begin(), products.end(), same_kernel))
        products.emplace_back(request.shape.k, plan);
    }
  };
  for (const bool tensor_cores : {false, true}) {
    Request request{{1, 1, 1, 1}, scalar, tensor_cores};
    add(request);
    request.runs = 2;
    add(request);
    // An update's kernel is listed only for a k that needs its depth.
    for (const StripTeam& team : dmma_update_teams)
      add({{1, 1, team.size, 1}, scalar, tensor_cores});
  }
  add({{1, 1, 1, 2}, scalar});
  for (const StripTeam& team : triangle_teams) {
    Request gram{{team.size, team.size, 1, 1}, scalar};
    gram.upper_only = true;
    add(gram);
  }
  for (const StripTeam& team : vector_teams) add({{team.size, team.size, 1, 1}, scalar});
  constexpr Index deep = 4096;
  device.multiprocessors = 128;
  std::vector<Plan> splits;
  for (const Plan& plan : all_plans({{1, 1, deep, 1}, scalar, false}, device)) {
    if (plan.variant == Variant::large_k) splits.push_back(plan);
  }
  if (splits.empty()) return products;
  const auto [few, many] =
      std::minmax_element(splits.begin(), splits.end(),
                          [](const Plan& x, const Plan& y) { return x.slices < y.slices; });
  products.emplace_back(deep, *few);
  products.emplace_back(deep, *many);
  return products;
}

}  // namespace oblong::detail
