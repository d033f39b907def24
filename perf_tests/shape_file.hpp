// Reads shape files. docs/benchmark.md gives the format.
#pragma once

#include <string>
#include <vector>

#include "shape.hpp"

namespace oblong::bench {

/// \throws std::runtime_error, naming `source`, the line and the cause.
std::vector<Shape> parse_shapes(const std::string& source, const std::string& text);

std::vector<Shape> read_shapes(const std::string& path);

}  // namespace oblong::bench
