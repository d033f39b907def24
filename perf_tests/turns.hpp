// Times contenders in turn, through Google Benchmark, so that a drifting clock rate favours none.
#pragma once

#include <functional>
#include <vector>

namespace oblong::bench {

using Call = std::function<void()>;

struct Clock {
  /// Makes that many calls, waits for them, and returns the seconds that they took.
  std::function<double(const Call& call, int calls)> time;
  /// The rest before each turn, in which a GPU recovers from its power cap.
  double pause_seconds;
  /// A contender that needs longer than this is timed once.
  double slow_seconds = 0.05;
};

inline constexpr int rounds = 9;

/// The median seconds per call of each contender. Each must have run before, so that what it does
/// only once is not timed.
std::vector<double> time_in_turns(const std::vector<Call>& contenders, const Clock& clock);

}  // namespace oblong::bench
