// Saves results as CSV. The shape's columns come first, so a result file is also a shape file.
#pragma once

#include <string>
#include <vector>

#include "result.hpp"

namespace oblong::bench {

/// Fails now, not after a long run, if results cannot be saved there. Changes no file.
/// \throws std::runtime_error
void check_can_save(const std::string& path);

/// Replaces the file whole or not at all.
/// \throws std::runtime_error
void save_results(const std::string& path, const Machine& machine,
                  const std::vector<Result>& results);

}  // namespace oblong::bench
