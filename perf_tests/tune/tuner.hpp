// Times candidate plans, fits a profile to them, and judges it on problems that it has not seen.
#pragma once

#include <iosfwd>

#include "plan/profile.hpp"
#include "tune/problems.hpp"

namespace oblong::bench {

/// The chosen plan's time over that of the fastest one timed, less 1, for each problem.
struct Regrets {
  std::vector<double> before, after;
};

struct Tuning {
  detail::ConstantTable constants;
  std::size_t fitted_problems = 0, timed_plans = 0, changed_constants = 0;
  /// Of the held-out problems, by kind.
  std::map<std::string, Regrets> held_out;
};

/// Takes about that many seconds. `start` is the profile in use.
Tuning tune(const detail::Device& device, const detail::Profile& start, RandomProblems problems,
            const PlanTimer& time, double seconds);

void print_tuning(std::ostream& out, const Tuning& tuning);

}  // namespace oblong::bench
