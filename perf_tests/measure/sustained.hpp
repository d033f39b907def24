// Times a contender under unbroken load, at the clock rate that the device can keep up.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "measure/interleaved_rounds.hpp"

namespace oblong::bench {

/// The mean of calls that run back to back for at least `seconds`. The noise is among parts of that
/// span. Only `clock` decides the number of calls, so ranks that share one make equally many.
inline Timing time_sustained(const Call& call, const Clock& clock, double seconds) {
  // Reading the clock drains the device's queue, so it is read seldom.
  const double part_seconds = seconds / rounds;
  std::vector<double> samples;
  double elapsed = 0;
  double calls = 0;
  for (double next = 1; elapsed < seconds;) {
    const double taken = clock.time(call, static_cast<int>(next));
    if (taken > part_seconds / 2) samples.push_back(taken / next);
    elapsed += taken;
    calls += next;
    const double wanted = std::min(part_seconds, seconds - elapsed) * next / taken;
    // A few calls foretell little, so their number grows by steps.
    next = std::clamp(std::ceil(wanted), 1.0, std::min(10 * next, 1e9));
  }
  return {elapsed / calls, samples.empty() ? 0 : timing_of(samples).noise};
}

}  // namespace oblong::bench
