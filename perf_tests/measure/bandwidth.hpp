// How fast the default execution space's memory is.
#pragma once

#include "measure/result.hpp"

namespace oblong::bench {

/// Sets the machine's bandwidths, and on a CPU the size of its caches. Takes at most `usable`
/// bytes.
void measure_bandwidth(Machine& machine, int threads, double usable);

}  // namespace oblong::bench
