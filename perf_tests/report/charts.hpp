// A run's charts, as SVG that stands alone or in a page.
#pragma once

#include <string>

#include "measure/result.hpp"

namespace oblong::bench {

/// A bar for each row and peer. Empty if no peer ran.
std::string speedup_chart(const Run& run);

/// Each contender's rate against operations per byte, under the machine's limits. Empty if no row
/// ran.
std::string roofline_chart(const Run& run);

}  // namespace oblong::bench
