// Times contenders in interleaved rounds, so that a drifting clock rate favours none.
#pragma once

#include <functional>
#include <vector>

namespace oblong::bench {

using Call = std::function<void()>;

struct Clock {
  /// Makes that many calls, waits for them, and returns the seconds that they took.
  std::function<double(const Call& call, int calls)> time;
  /// The pause before each sample, in which a GPU recovers from its power cap.
  double pause_seconds;
  /// A contender that needs longer than this is timed once.
  double slow_seconds = 0.05;
};

inline constexpr int rounds = 9;

struct Timing {
  /// Per call.
  double seconds;
  /// The distance between the quartiles of the samples, as a share of that.
  double noise;
};

/// With the median of the samples, which are seconds per call.
Timing timing_of(std::vector<double> samples);

/// Each contender must have run before, so that what it does only once is not timed.
std::vector<Timing> time_interleaved(const std::vector<Call>& contenders, const Clock& clock);

}  // namespace oblong::bench
