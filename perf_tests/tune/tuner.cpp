#include "tune/tuner.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <ostream>
#include <set>

#include "plan/profile_file.hpp"
#include "tune/fit.hpp"

namespace oblong::bench {
namespace {

using detail::Plan;
using detail::Profile;

// Each round times the plans that the last round's profile favours, so a plan that a fit wrongly
// promotes is found out.
constexpr int rounds = 3;
// Shares of the whole time: of each round's two steps. The rest goes to the held-out problems.
constexpr double timing_share = 0.23, fitting_share = 0.07;
constexpr std::size_t leading_plans = 16;
// So that even a short run has some of every kind.
constexpr std::size_t fewest_problems = 22;

// The leading plans of each profile, and each kernel's best unless it is hopeless.
std::vector<Plan> worth_timing(const TuningProblem& problem, const detail::Device& device,
                               const Profile& fitted, const Profile& start) {
  const Trial all{problem, rival_plans(problem.request, device, fitted), {}};
  const std::vector<Plan>& rivals = all.plans;
  std::set<std::size_t> chosen;
  for (const Profile* profile : {&fitted, &start}) {
    const std::vector<std::size_t> order = ranking(all, device, *profile);
    std::set<std::string_view> kernels;
    for (std::size_t place = 0; place < order.size(); ++place) {
      const Plan& plan = rivals[order[place]];
      const bool wanted = kernels.insert(plan.kernel).second || place < leading_plans;
      if (place == 0 || (wanted && plan.nanoseconds < 4 * rivals[order[0]].nanoseconds))
        chosen.insert(order[place]);
    }
  }
  std::vector<Plan> plans;
  plans.reserve(chosen.size());
  for (const std::size_t number : chosen) plans.push_back(rivals[number]);
  return plans;
}

double regret_of(const Trial& trial, const detail::Device& device, const Profile& profile) {
  const std::vector<double>& times = trial.nanoseconds;
  return times[ranking(trial, device, profile).front()] /
             *std::min_element(times.begin(), times.end()) -
         1;
}

void print_regrets(std::ostream& out, std::vector<double> regrets) {
  std::sort(regrets.begin(), regrets.end());
  double logs = 0;
  for (const double regret : regrets) logs += std::log1p(regret);
  for (const double figure : {std::expm1(logs / static_cast<double>(regrets.size())),
                              regrets[regrets.size() * 9 / 10], regrets.back()})
    out << std::setw(8) << 100 * figure << '%';
}

}  // namespace

Tuning tune(const detail::Device& device, const Profile& start, RandomProblems problems,
            const PlanTimer& time, double seconds) {
  const auto after = [&](double share) {
    return std::chrono::steady_clock::now() + std::chrono::duration_cast<Deadline::duration>(
                                                  std::chrono::duration<double>(share * seconds));
  };
  Tuning tuning;
  const detail::ConstantTable prior = start.constants();
  tuning.constants = prior;
  const auto add_trials = [&](std::vector<Trial>& trials, Deadline deadline) {
    const Profile fitted(tuning.constants);
    const std::size_t fewest = trials.size() + fewest_problems;
    while (trials.size() < fewest || std::chrono::steady_clock::now() < deadline) {
      Trial trial{problems.next(), {}, {}};
      trial.plans = worth_timing(trial.problem, device, fitted, start);
      if (trial.plans.size() < 2) continue;
      trial.nanoseconds = time(trial.problem, trial.plans);
      tuning.timed_plans += trial.plans.size();
      trials.push_back(std::move(trial));
    }
  };

  std::vector<Trial> trials;
  for (int round = 0; round < rounds; ++round) {
    add_trials(trials, after(timing_share));
    tuning.constants = fit(trials, device, prior, tuning.constants, after(fitting_share));
  }
  tuning.fitted_problems = trials.size();
  // What is judged is what the file will hold.
  tuning.constants = detail::parse_profile(detail::format_profile(tuning.constants, ""));
  for (const auto& [name, value] : prior)
    tuning.changed_constants += tuning.constants.at(name) != value ? 1 : 0;

  trials.clear();
  add_trials(trials, after(1 - rounds * (timing_share + fitting_share)));
  const Profile fitted(tuning.constants);
  for (const Trial& trial : trials) {
    Regrets& regrets = tuning.held_out[trial.problem.kind];
    regrets.before.push_back(regret_of(trial, device, start));
    regrets.after.push_back(regret_of(trial, device, fitted));
  }
  return tuning;
}

void print_tuning(std::ostream& out, const Tuning& tuning) {
  out << "Timed " << tuning.timed_plans << " plans. The fit to " << tuning.fitted_problems
      << " problems changed " << tuning.changed_constants << " of " << tuning.constants.size()
      << " constants.\nOn problems that it did not fit, the chosen plan is this much slower than "
         "the fastest one timed:\n\n"
      << std::setw(51) << "profile in use" << std::setw(27) << "fitted profile" << '\n'
      << std::left << std::setw(16) << "kind" << std::right << std::setw(8) << "problems";
  for (const char* heading : {"mean", "9 in 10", "worst", "mean", "9 in 10", "worst"})
    out << std::setw(9) << heading;
  out << '\n' << std::fixed << std::setprecision(1);
  const auto print_row = [&](const std::string& kind, const Regrets& regrets) {
    out << std::left << std::setw(16) << kind << std::right << std::setw(8) << regrets.after.size();
    print_regrets(out, regrets.before);
    print_regrets(out, regrets.after);
    out << '\n';
  };
  Regrets all;
  for (const auto& [kind, regrets] : tuning.held_out) {
    print_row(kind, regrets);
    all.before.insert(all.before.end(), regrets.before.begin(), regrets.before.end());
    all.after.insert(all.after.end(), regrets.after.begin(), regrets.after.end());
  }
  print_row("all", all);
}

}  // namespace oblong::bench
