// What a small call costs the host, beside the launch that it cannot avoid.
#pragma once

#include <iosfwd>

#include "cli/arguments.hpp"

namespace oblong::bench {

void print_overhead(std::ostream& out, const Settings& settings);

}  // namespace oblong::bench
