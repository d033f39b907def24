// The standard shapes, and choosing among shapes.
#pragma once

#include <string>
#include <vector>

#include "measure/shape.hpp"

namespace oblong::bench {

std::vector<Shape> standard_shapes();

/// The shapes of the named suites, in that order.
/// \throws std::runtime_error for an unknown suite, listing the known ones.
std::vector<Shape> in_suites(const std::vector<Shape>& shapes,
                             const std::vector<std::string>& suites);

/// With a row for each number of ranks that a scan stands for.
std::vector<Shape> with_scans_spelled_out(const std::vector<Shape>& shapes, int ranks);

/// A shape of the same kind that a plain loop on one core multiplies in a few seconds.
Shape shrunk(Shape shape);

}  // namespace oblong::bench
