// Starts Kokkos and measures what the command line asks for, printing the table as it goes.
#pragma once

#include <optional>

#include "cli/arguments.hpp"
#include "measure/ranks.hpp"
#include "measure/result.hpp"

namespace oblong::bench {

/// Every rank gets the same figures. There are none with --overhead.
std::optional<Run> run_benchmark(const Arguments& arguments, const Ranks& ranks);

}  // namespace oblong::bench
