// One problem of the tuner's, with the plans that were timed on it.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "plan/plan.hpp"

namespace oblong::bench {

struct TuningProblem {
  /// Its class of shapes, for the report.
  std::string kind;
  /// The strides alone: its pointers are null.
  detail::Lowered product;
  detail::Request request;
};

struct Trial {
  TuningProblem problem;
  std::vector<detail::Plan> plans;
  /// As measured, for each plan.
  std::vector<double> nanoseconds;
};

/// The numbers of the plans, from the one that the profile would choose.
inline std::vector<std::size_t> ranking(const Trial& trial, const detail::Device& device,
                                        const detail::Profile& profile) {
  std::vector<double> times(trial.plans.size());
  std::transform(trial.plans.begin(), trial.plans.end(), times.begin(),
                 [&](const detail::Plan& plan) {
                   return modelled_nanoseconds(plan, trial.problem.request, device, profile);
                 });
  std::vector<std::size_t> order(trial.plans.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto x, auto y) { return times[x] < times[y]; });
  return order;
}

/// Returns the nanoseconds that each plan takes for the problem.
using PlanTimer =
    std::function<std::vector<double>(const TuningProblem&, const std::vector<detail::Plan>&)>;

}  // namespace oblong::bench
