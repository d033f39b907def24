// Asks each kernel of the registry for its candidates, and takes the one of least modelled time.
#include "plan/plan.hpp"

#include <functional>

#include "plan/profile.hpp"

namespace oblong::detail {
namespace {

// Most kernels store best along C's rows. In place and in a triangle, the operands have roles that
// transposing would swap.
bool starts_transposed(const Request& request) {
  return request.c_down && !request.in_place && !request.upper_only;
}

Request as_kernel_takes(const Request& request, bool transposed) {
  Request taken = transposed ? transposed_request(request) : request;
  taken.alternate = transposed != starts_transposed(request);
  return taken;
}

Device as_request_allows(Device device, const Request& request) {
  if (!request.tensor_cores)
    device.capabilities = device.capabilities.without(capability::tensor_cores);
  return device;
}

template <class Spec>
bool is_eligible(const Request& request, const Device& device) {
  return device.capabilities.has(Spec::needs) &&
         !device.capabilities.has_any(Spec::superseded_by) && Spec::takes(request.scalar) &&
         (request.segments == 1 || Spec::takes_segments);
}

class Planner {
 public:
  /// `use` takes each plan that serves, and may lower the time to beat.
  Planner(const Request& request, const Device& device, const Profile& profile, Search& search,
          std::function<void(const Plan&)> use)
      : request_(request),
        device_(as_request_allows(device, request)),
        profile_(profile),
        search_(search),
        use_(std::move(use)) {}

  /// Of all kernels, or of the named one.
  void list(std::string_view only = {}) const {
    const bool first = starts_transposed(request_);
    const Request orientations[] = {as_kernel_takes(request_, first),
                                    as_kernel_takes(request_, !first)};
    bool preempted = false;
    for_each_kernel([&](auto spec) {
      using Spec = decltype(spec);
      if (preempted || (!only.empty() && only != Spec::name)) return;
      if (!is_eligible<Spec>(request_, device_)) return;
      for (const Request& taken : orientations) {
        if (!Spec::takes_formats(taken)) continue;
        Pricer<Spec> pricer(*this, taken);
        Spec::candidates(taken, device_, profile_.costs<Spec>(), pricer);
        preempted =
            preempted || (Spec::preempts(taken) && pricer.has_passed_any() && !search_.exhaustive);
      }
    });
  }

 private:
  // Completes a spec's candidates to plans.
  template <class Spec>
  class Pricer final : public Sink<typename Spec::Params> {
   public:
    Pricer(const Planner& planner, const Request& taken) : planner_(planner), taken_(taken) {}

    [[nodiscard]] const Search& search() const override { return planner_.search_; }
    [[nodiscard]] bool has_passed_any() const { return passed_any_; }

    void offer(const Decomposition& offered, const typename Spec::Params& params) override {
      const Device& device = planner_.device_;
      if (offered.teams > most_teams || resident_teams(offered.resources, device.limits) == 0 ||
          (has_kernel_workspace(offered) && !taken_.kernel_workspace) ||
          (taken_.in_place && !Spec::works_in_place(offered, params, taken_)))
        return;
      Plan plan{offered, Spec::name, Spec::needs, Choice<Spec>{params}};
      plan.partials_down = starts_transposed(planner_.request_);
      plan.transposed = plan.partials_down != taken_.alternate;
      plan.upper_only = taken_.upper_only;
      plan.formats = planner_.request_.formats;
      plan.workspace_bytes = plan.kernel_workspace_bytes + partials_bytes(plan, taken_);
      plan.nanoseconds =
          Spec::nanoseconds(plan, params, taken_, device, planner_.profile_.template costs<Spec>());
      passed_any_ = planner_.search_.has_plan = true;
      planner_.use_(plan);
    }

   private:
    const Planner& planner_;
    const Request& taken_;
    bool passed_any_ = false;
  };

  const Request& request_;
  Device device_;
  const Profile& profile_;
  Search& search_;
  std::function<void(const Plan&)> use_;
};

std::vector<Plan> listed(const Request& request, const Device& device, const Profile& profile,
                         Search search, std::string_view kernel) {
  std::vector<Plan> plans;
  Planner(request, device, profile, search, [&](const Plan& plan) {
    plans.push_back(plan);
  }).list(kernel);
  return plans;
}

}  // namespace

std::optional<Plan> make_plan(const Request& request, const Device& device,
                              const Profile& profile) {
  std::optional<Plan> best;
  if (is_empty(request.shape)) {
    best = Plan{};
    best->transposed = starts_transposed(request);
    return best;
  }
  Search search;
  Planner(request, device, profile, search, [&](const Plan& plan) {
    if (plan.nanoseconds >= search.to_beat) return;
    best = plan;
    search.to_beat = plan.nanoseconds;
  }).list();
  return best;
}

std::optional<Plan> make_plan(const Request& request, const Device& device) {
  return make_plan(request, device, builtin_profile(device.name));
}

std::vector<Plan> rival_plans(const Request& request, const Device& device,
                              const Profile& profile) {
  return listed(request, device, profile, {}, {});
}

std::vector<Plan> all_plans(const Request& request, const Device& device, std::string_view kernel) {
  Search search;
  search.exhaustive = true;
  return listed(request, device, builtin_profile(device.name), search, kernel);
}

double modelled_nanoseconds(const Plan& plan, const Request& request, const Device& device,
                            const Profile& profile) {
  double nanoseconds = 0;
  with_kernel(plan, [&](auto spec, const auto& params) {
    using Spec = decltype(spec);
    nanoseconds = Spec::nanoseconds(plan, params, as_kernel_takes(request, plan.transposed),
                                    as_request_allows(device, request), profile.costs<Spec>());
  });
  return nanoseconds;
}

std::vector<Example> plan_each_kernel(ScalarKind scalar, const Device& device) {
  std::vector<Example> examples;
  for_each_kernel([&](auto spec) {
    using Spec = decltype(spec);
    for (Request request : Spec::examples(scalar)) {
      // A kernel that the tensor cores supersede still serves the calls that decline them.
      request.tensor_cores = Spec::needs.has_any(capability::tensor_cores);
      for (const Plan& plan : all_plans(request, device, Spec::name)) {
        if (!plan.transposed) examples.push_back({request.shape, plan});
      }
    }
  });
  return examples;
}

}  // namespace oblong::detail
