// The suites of mixed and 16-bit scalars, and of a CPU's corners.
#pragma once

#include <vector>

#include "measure/shape.hpp"

namespace oblong::bench {

/// `shapes` holds the headline.
void add_mixed_suites(std::vector<Shape>& shapes);

}  // namespace oblong::bench
