// Names the machine, and measures the two rates that limit any product on it.
#pragma once

#include "cli/arguments.hpp"
#include "measure/result.hpp"

namespace oblong::bench {

Machine measure_machine(const Settings& settings);

/// Of the default execution space's memory; infinite if unknown.
double free_bytes();

}  // namespace oblong::bench
