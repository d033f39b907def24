// Results as CSV. A result file has the shape's columns, so it is also a shape file.
#pragma once

#include <string>
#include <vector>

#include "measure/result.hpp"

namespace oblong::bench {

std::string as_csv(const Run& run);

/// Of a file that joins several runs, the machine is that of the first.
/// \throws std::runtime_error, naming `source`, the line and the cause.
Run parse_results(const std::string& source, const std::string& text);

/// Those of its rows, each once. It reads no figures, so it takes what a shape file may be.
/// \throws std::runtime_error, likewise.
std::vector<Conditions> parse_conditions(const std::string& source, const std::string& text);

}  // namespace oblong::bench
