// Reads shape files. docs/benchmark.md gives the format.
#pragma once

#include <string>
#include <vector>

#include "csv.hpp"
#include "shape.hpp"

namespace oblong::bench {

/// \throws std::invalid_argument, naming the column and the value.
Shape shape_in(const CsvRow& row);

/// \throws std::runtime_error, naming `source`, the line and the cause.
std::vector<Shape> parse_shapes(const std::string& source, const std::string& text);

}  // namespace oblong::bench
