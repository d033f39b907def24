// Tunes for the default execution space. Kokkos must be running.
#pragma once

#include <iosfwd>
#include <string>

#include "tune/problems.hpp"

namespace oblong::bench {

/// Allocates operands for every problem within the limits.
PlanTimer make_plan_timer(const ProblemLimits& limits);

/// Prints the report, and saves the profile at `path`.
void tune_this_device(std::ostream& out, const std::string& path, double seconds);

}  // namespace oblong::bench
