#include "tune/fit.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "plan/profile_file.hpp"

namespace oblong::bench {
namespace {

using detail::ConstantTable;
using detail::Profile;

// The models leave out the launch, which every plan has.
constexpr double launch_nanoseconds = 3000;
// Plans whose modelled times are this close, as a share, count as about equally likely choices.
// That makes the loss smooth, and rewards a margin.
constexpr double softness = 0.02;
// A problem that becomes slower than under the prior counts so many times more, since users notice
// a loss sooner than a gain.
constexpr double harm_weight = 2;
// Beside the regret: of the variance of the models' errors within a problem.
constexpr double error_weight = 0.15;
// Of each constant's distance from the prior. A constant moves only where several problems gain.
constexpr double prior_weight = 0.7;
// Steps are in a constant's logarithm.
constexpr double first_step = 0.15, least_step = 0.004, greatest_step = 0.6;

// The loss of all trials. Changing a constant prices only the plans of the kernels that read it.
class Loss {
 public:
  Loss(const std::vector<Trial>& trials, const detail::Device& device, const Profile& prior,
       const Profile& profile)
      : device_(device) {
    for (const Trial& trial : trials) {
      Group group{&trial.problem.request, {}, 0};
      const double best = *std::min_element(trial.nanoseconds.begin(), trial.nanoseconds.end());
      const double before = trial.nanoseconds[ranking(trial, device, prior).front()];
      for (std::size_t i = 0; i < trial.plans.size(); ++i) {
        const detail::Plan& plan = trial.plans[i];
        const double slowdown = trial.nanoseconds[i] / best;
        for (const auto& [name, value] : profile.constants_of(plan.kernel)) {
          Readers& readers = readers_[name];
          if (readers.empty() || readers.back().first != groups_.size())
            readers.push_back({groups_.size(), {}});
          readers.back().second.push_back(i);
        }
        const double harm = std::max(0.0, std::log(trial.nanoseconds[i] / before));
        // The time of a hopeless plan need not be known well.
        group.rivals.push_back({&plan, std::log(slowdown), harm, 1 / (slowdown * slowdown),
                                modelled(plan, group, profile)});
      }
      group.loss = loss_of(group.rivals);
      groups_.push_back(std::move(group));
    }
  }

  [[nodiscard]] bool depends_on(const std::string& name) const { return readers_.count(name) > 0; }

  /// What the loss gains by a profile that differs in that constant. With `keep`, it stays so.
  double change(const std::string& name, const Profile& profile, bool keep) {
    double sum = 0;
    std::vector<Rival> rivals;
    for (const auto& [number, plans] : readers_.at(name)) {
      Group& group = groups_[number];
      rivals = group.rivals;
      bool differs = false;
      for (const std::size_t i : plans) {
        rivals[i].modelled = modelled(*rivals[i].plan, group, profile);
        differs = differs || rivals[i].modelled != group.rivals[i].modelled;
      }
      if (!differs) continue;
      const double loss = loss_of(rivals);
      sum += loss - group.loss;
      if (keep) group = {group.request, rivals, loss};
    }
    return sum;
  }

 private:
  // Times are logarithms, and the regret is that of the time over the problem's best.
  struct Rival {
    const detail::Plan* plan;
    double regret, harm, weight, modelled;
  };
  struct Group {
    const detail::Request* request;
    std::vector<Rival> rivals;
    double loss;
  };
  // Groups, each with some of its rivals.
  using Readers = std::vector<std::pair<std::size_t, std::vector<std::size_t>>>;

  [[nodiscard]] double modelled(const detail::Plan& plan, const Group& group,
                                const Profile& profile) const {
    return std::log(launch_nanoseconds +
                    modelled_nanoseconds(plan, *group.request, device_, profile));
  }

  // The regret to expect of the model's choice, and the variance of its errors. An error that all
  // plans of a problem share changes no choice, so it costs nothing.
  static double loss_of(const std::vector<Rival>& rivals) {
    double least = rivals.front().modelled;
    for (const Rival& rival : rivals) least = std::min(least, rival.modelled);
    double odds = 0;
    double regret = 0;
    double weight = 0;
    double error = 0;
    double square = 0;
    for (const Rival& rival : rivals) {
      const double behind = rival.modelled - least;
      const double chance = behind > 10 * softness ? 0 : std::exp(-behind / softness);
      odds += chance;
      regret += chance * (rival.regret + harm_weight * rival.harm);
      const double off = behind - rival.regret;
      weight += rival.weight;
      error += rival.weight * off;
      square += rival.weight * off * off;
    }
    return regret / odds + error_weight * (square - error * error / weight) / weight;
  }

  const detail::Device& device_;
  std::vector<Group> groups_;
  std::map<std::string, Readers> readers_;
};

}  // namespace

// A coordinate search: the models are full of roundings and choices, so they have no gradient.
ConstantTable fit(const std::vector<Trial>& trials, const detail::Device& device,
                  const ConstantTable& prior, ConstantTable start, Deadline deadline) {
  ConstantTable constants = std::move(start);
  Loss loss(trials, device, Profile(prior), Profile(constants));
  const auto takes_step = [&](const std::string& name, double step) {
    double& value = constants.at(name);
    const double old = value;
    const auto distance = [&](double x) { return std::abs(std::log(x / prior.at(name))); };
    value = std::clamp(old * std::exp(step), detail::least_constant, detail::greatest_constant);
    const Profile profile(constants);
    if (loss.change(name, profile, false) + prior_weight * (distance(value) - distance(old)) >= 0) {
      value = old;
      return false;
    }
    loss.change(name, profile, true);
    return true;
  };

  std::map<std::string, double> steps;
  for (const auto& [name, value] : constants) {
    if (loss.depends_on(name)) steps[name] = first_step;
  }
  for (bool searching = true; searching;) {
    searching = false;
    for (auto& [name, step] : steps) {
      if (std::chrono::steady_clock::now() > deadline) return constants;
      if (std::abs(step) < least_step) continue;
      searching = true;
      if (takes_step(name, step)) {
        step = std::clamp(1.5 * step, -greatest_step, greatest_step);
      } else {
        step *= takes_step(name, -step) ? -1 : 0.4;
      }
    }
  }
  return constants;
}

}  // namespace oblong::bench
