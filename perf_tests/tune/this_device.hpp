// Tunes for the default execution space. Kokkos must be running.
#pragma once

#include <iosfwd>
#include <string>

namespace oblong::bench {

/// Prints the report, and saves the profile at `path`.
void tune_this_device(std::ostream& out, const std::string& path, double seconds);

}  // namespace oblong::bench
