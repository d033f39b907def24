// Launches every compiled kernel once, on products of no consequence.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "plan/strips.hpp"
#include "runtime/device.hpp"
#include "runtime/launch.hpp"

namespace oblong::detail {

/// Plans for 1 x 1 products, each with its k. The deep ones are split into few slices and into
/// many.
inline std::vector<std::pair<Index, Plan>> plan_each_kernel(ScalarKind scalar, Device device) {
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
  const auto [few, many] =
      std::minmax_element(splits.begin(), splits.end(),
                          [](const Plan& x, const Plan& y) { return x.slices < y.slices; });
  products.emplace_back(deep, *few);
  products.emplace_back(deep, *many);
  return products;
}

/// Fences. Its memory is not from the pool, so that it also runs on a GPU that has none.
template <class Scalar, class Space>
void launch_each_kernel(const Space& space) {
  const auto products = plan_each_kernel(kind_of<Scalar>, device_of(space));
  Index workspace_bytes = 0;
  for (const auto& [k, plan] : products)
    workspace_bytes = std::max(workspace_bytes, plan.workspace_bytes);
  const auto allocate = [&](Index bytes) {
    return Kokkos::View<char*, Space>(
        Kokkos::view_alloc(space, Kokkos::WithoutInitializing, "oblong::prepare"), bytes);
  };
  const auto operands = allocate(2 * sizeof(Scalar));
  const auto workspace = allocate(workspace_bytes);

  // The first launch writes the zero that the others multiply.
  auto* zero = reinterpret_cast<Scalar*>(operands.data());
  launch(space, Problem<Scalar>{{1, 1, 0, 1}, {}, {}, {zero, 0, 1, 0}, 0, 0}, {Variant::scale},
         nullptr);
  for (const auto& [k, plan] : products) {
    const Input<Scalar> zeros{zero, 0, 0, 0};
    launch(space, Problem<Scalar>{{1, 1, k, 1}, zeros, zeros, {zero + 1, 0, 1, 0}, 1, 0}, plan,
           workspace.data());
  }
  launch(space, Handover{1, 1, {zero, 0, 1, 0}, {zero + 1, 0, 1, 0}}, Scalar{1}, Scalar{});
  space.fence();
}

}  // namespace oblong::detail
