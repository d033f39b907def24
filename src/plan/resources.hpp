// What a kernel asks of a multiprocessor, and what a device has.
#pragma once

#include <algorithm>
#include <limits>

namespace oblong::detail {

struct Resources {
  /// Of one team. Scratch is shared memory, and may be an upper bound.
  int threads = 1, scratch_bytes = 0;
  /// The teams that the kernel leaves registers for. It also runs where fewer fit.
  int teams = 1;
  /// Whether the kernel is launched with deep scratch; see arch/deep_scratch.hpp.
  bool deep = false;
};

/// By default there are none, as on a host.
struct Limits {
  static constexpr int none = std::numeric_limits<int>::max();
  /// Of one team.
  int team_threads = none, team_scratch_bytes = none;
  /// Of all teams on one multiprocessor.
  int threads = none, scratch_bytes = none, teams = none;
  /// Of one team that is launched with deep scratch.
  int deep_scratch_bytes = none;
};

/// The teams that a multiprocessor runs at once, or 0 if the device cannot launch the kernel.
constexpr int resident_teams(const Resources& resources, const Limits& limits) {
  // Scratch needs room to be aligned, and Kokkos adds a double for each thread and two more.
  const int bytes = resources.scratch_bytes + 128 + 8 * (resources.threads + 2);
  constexpr int drivers_bytes = 1024;  // for each team, from Ampere on
  const int most_bytes = resources.deep ? limits.deep_scratch_bytes : limits.team_scratch_bytes;
  if (resources.threads > limits.team_threads || bytes > most_bytes) return 0;
  const int by_scratch = std::max(1, limits.scratch_bytes / (bytes + drivers_bytes));
  return std::min({resources.teams, limits.teams, limits.threads / resources.threads, by_scratch});
}

}  // namespace oblong::detail
