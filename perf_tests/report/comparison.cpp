#include "report/comparison.hpp"

#include <algorithm>
#include <ostream>
#include <sstream>
#include <utility>

#include "io/text.hpp"
#include "io/utf8.hpp"

namespace oblong::bench {
namespace {

// Between runs, an H100's times differ by up to 9%, and a shared CPU's by more.
double usual_tolerance(const Machine& machine) {
  for (const char* gpu : {"Cuda", "HIP", "SYCL"})
    if (machine.back_end == gpu) return 0.1;
  return 0.25;
}

// What a launch varies by, which is much of a short call.
constexpr double launch_noise_seconds = 1e-6;

std::string place_of(const Machine& machine) {
  return machine.device + " (" + machine.back_end + ", " + counted(machine.ranks, "rank") + ")";
}

// oblong's options change no problem, and what they cost or gain is worth comparing. So these are
// all that have the same data and timing, those with the same options first.
std::vector<Conditions> comparable_with(const Conditions& now, std::vector<Conditions> all) {
  const auto is_other_problem = [&](const Conditions& x) {
    return x.data != now.data || x.sustained_seconds != now.sustained_seconds;
  };
  all.erase(std::remove_if(all.begin(), all.end(), is_other_problem), all.end());
  const auto differences = [&](const Conditions& x) {
    return std::pair(x.exact_inputs != now.exact_inputs,
                     x.workspace_budget != now.workspace_budget);
  };
  std::stable_sort(all.begin(), all.end(), [&](const Conditions& x, const Conditions& y) {
    return differences(x) < differences(y);
  });
  return all;
}

}  // namespace

Comparison::Comparison(std::string source, Run old, std::optional<double> tolerance)
    : source_(valid_utf8(std::move(source))),
      old_(std::move(old)),
      old_conditions_(conditions_of(old_.results)),
      tolerance_(tolerance.value_or(usual_tolerance(old_.machine))) {
  for (std::size_t i = 0; i < old_.results.size(); ++i) {
    const Result& result = old_.results[i];
    // A wrong result's time is no standard.
    if (!result.skipped.empty() || result.oblong.wrong) continue;
    const Key key = key_of(result.shape, result.conditions);
    by_product_.emplace(key, i);
    by_name_.emplace(std::pair(result.shape.name, key), i);
  }
}

Comparison::Key Comparison::key_of(const Shape& shape, const Conditions& conditions) {
  return {product_of(shape), conditions.data, conditions.exact_inputs, conditions.sustained_seconds,
          conditions.workspace_budget};
}

const Result* Comparison::counterpart(const Result& now) const {
  for (const Conditions& conditions : comparable_with(now.conditions, old_conditions_)) {
    const Key key = key_of(now.shape, conditions);
    if (const auto named = by_name_.find({now.shape.name, key}); named != by_name_.end())
      return &old_.results[named->second];
    if (const auto any = by_product_.find(key); any != by_product_.end())
      return &old_.results[any->second];
  }
  return nullptr;
}

std::string Comparison::about_conditions(const std::vector<Result>& now) const {
  const std::vector<Conditions> after = conditions_of(now);
  if (old_conditions_ == after) return "";
  return "That file has " + descriptions_of(old_conditions_) + ", and this run has " +
         descriptions_of(after) + ".";
}

double Comparison::noise_seconds(const Figures& old, const Figures& now) const {
  return std::max(tolerance_, old.noise + now.noise) * old.seconds + launch_noise_seconds;
}

bool Comparison::is_slower(const Result& now) const {
  const Result* old = counterpart(now);
  return old != nullptr && now.skipped.empty() &&
         now.oblong.seconds > old->oblong.seconds + noise_seconds(old->oblong, now.oblong);
}

bool Comparison::is_regression(const Result& now) const {
  return now.skipped.empty() ? is_slower(now) : counterpart(now) != nullptr;
}

void Comparison::print(std::ostream& out, const Run& now) const {
  std::ostringstream list;
  int compared = 0;
  int regressions = 0;
  int faster = 0;
  for (const Result& result : now.results) {
    const Result* old = counterpart(result);
    if (old == nullptr) continue;
    ++compared;
    const double before = old->oblong.seconds;
    const double noise = noise_seconds(old->oblong, result.oblong);
    if (!is_regression(result)) {
      faster += result.oblong.seconds < before - noise ? 1 : 0;
      continue;
    }
    ++regressions;
    list << "  " << result.shape.name << "  " << problem_of(result.shape)
         << (result.shape.beta == 0 ? "" : formatted(", beta %g", result.shape.beta))
         << (is_default(result.conditions) ? "" : ", " + description_of(result.conditions))
         << formatted(": %.4g ms, now ", before * 1e3);
    if (result.skipped.empty()) {
      list << formatted("%.4g ms", result.oblong.seconds * 1e3)
           << formatted(" (%+.0f%%", 100 * (result.oblong.seconds / before - 1))
           << formatted(", noise %.0f%%)\n", 100 * noise / before);
    } else {
      list << "skipped: " << result.skipped << '\n';
    }
  }
  out << "\nAgainst " << source_ << ": " << counted(regressions, "regression") << " in "
      << counted(compared, "row") << ", and " << faster << " faster, beyond the noise"
      << formatted(" (%.3g%% or more)\n", 100 * tolerance_) << list.str();
  const auto unmatched = static_cast<int>(now.results.size()) - compared;
  if (unmatched > 0) out << "That file has no time for " << counted(unmatched, "row") << ".\n";
  if (const std::string mismatch = about_conditions(now.results); !mismatch.empty())
    out << mismatch << '\n';
  if (place_of(old_.machine) != place_of(now.machine)) {
    out << "That file is of " << place_of(old_.machine) << ", and this run of "
        << place_of(now.machine) << ".\n";
  }
}

}  // namespace oblong::bench
