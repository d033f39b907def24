// Fits a profile's constants so that the cost models rank timed plans as the clock did.
#pragma once

#include <chrono>

#include "plan/profile.hpp"
#include "tune/trial.hpp"

namespace oblong::bench {

using Deadline = std::chrono::steady_clock::time_point;

/// Searches from `start` until no step pays or the deadline passes. A constant stays near that of
/// `prior` unless the times speak against it, and stays as it is if no timed plan reads it.
detail::ConstantTable fit(const std::vector<Trial>& trials, const detail::Device& device,
                          const detail::ConstantTable& prior, detail::ConstantTable start,
                          Deadline deadline);

}  // namespace oblong::bench
