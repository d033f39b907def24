#include "report/comparison.hpp"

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

}  // namespace

Comparison::Comparison(std::string source, Run old, std::optional<double> tolerance)
    : source_(valid_utf8(std::move(source))),
      old_(std::move(old)),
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
  return {product_of(shape), conditions.data, conditions.exact_inputs,
          conditions.sustained_seconds};
}

const Result* Comparison::counterpart(const Result& now) const {
  // It is an option of oblong's, whose cost is worth comparing, and changes no problem.
  Conditions switched = now.conditions;
  switched.exact_inputs = !switched.exact_inputs;
  for (const Conditions& conditions : {now.conditions, switched}) {
    const Key key = key_of(now.shape, conditions);
    if (const auto named = by_name_.find({now.shape.name, key}); named != by_name_.end())
      return &old_.results[named->second];
    if (const auto any = by_product_.find(key); any != by_product_.end())
      return &old_.results[any->second];
  }
  return nullptr;
}

std::string Comparison::about_conditions(const std::vector<Result>& now) const {
  const std::vector<Conditions> before = conditions_of(old_.results);
  const std::vector<Conditions> after = conditions_of(now);
  if (before == after) return "";
  return "That file has " + descriptions_of(before) + ", and this run has " +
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
