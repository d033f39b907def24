// Chooses a kernel and its grid from the shape and the device.
#pragma once

#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "plan/registry.hpp"

namespace oblong::detail {

class Profile;

template <class Spec>
struct Choice {
  typename Spec::Params params;
};

template <class List>
struct AnyChoice;

/// An empty product has no kernel, and the generic ones are compiled into the caller.
template <class... Specs>
struct AnyChoice<std::tuple<Specs...>> {
  using Type = std::variant<std::monostate, GenericWay, Choice<Specs>...>;
};

struct Plan : Decomposition {
  /// The name and the needs of its spec.
  std::string_view kernel;
  Capabilities needs;
  AnyChoice<Kernels>::Type choice;
};

/// Null if the plan is another kernel's.
template <class Spec>
const typename Spec::Params* params_of(const Plan& plan) {
  const auto* choice = std::get_if<Choice<Spec>>(&plan.choice);
  return choice == nullptr ? nullptr : &choice->params;
}

/// Calls `use(spec, params)` if the plan's kernel is of the registry.
template <class Use>
void with_kernel(const Plan& plan, const Use& use) {
  for_each_kernel([&](auto spec) {
    if (const auto* params = params_of<decltype(spec)>(plan)) use(spec, *params);
  });
}

/// The plan of least modelled time. Empty if the tiles outnumber a league, if the device can launch
/// no kernel that takes the product, or if none can work in place on it.
std::optional<Plan> make_plan(const Request& request, const Device& device, const Profile& profile);
/// With the device's built-in profile.
std::optional<Plan> make_plan(const Request& request, const Device& device);

/// The plans that make_plan may choose among, whatever the profile.
std::vector<Plan> rival_plans(const Request& request, const Device& device, const Profile& profile);

/// Every plan that computes a product that has terms, of all kernels or of the named one.
std::vector<Plan> all_plans(const Request& request, const Device& device,
                            std::string_view kernel = {});

/// What the cost model says of a plan for that request.
double modelled_nanoseconds(const Plan& plan, const Request& request, const Device& device,
                            const Profile& profile);

struct Example {
  Shape shape;
  Plan plan;
};

/// Small products whose plans reach every compiled kernel that the device may be given.
std::vector<Example> plan_each_kernel(ScalarKind scalar, const Device& device);

/// For the generic kernels. With a `sum_bytes` of 0, k is not split.
Plan make_generic_plan(const Request& request, Index sum_bytes, const Device& device);

}  // namespace oblong::detail
