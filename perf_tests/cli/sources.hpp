// Reads the files that the command line names, and keeps the run from saving over them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/arguments.hpp"

namespace oblong::bench {

/// What the command line names, before any file is read.
struct Sources {
  std::vector<std::string> suites, shape_paths;
  std::string saved_path, old_path;
  std::optional<ShapeCells> one_shape;
  std::optional<double> tolerance;
};

/// Gives `arguments` its shapes, saved results and comparison, and checks its paths for saving.
/// Collective: only rank 0 reads files, which another host may not see.
/// \throws SharedError
void read_sources(Arguments& arguments, const Sources& sources, const Ranks& ranks);

/// A comparison of no row would always pass.
/// \throws SharedError
void check_comparable(const std::optional<Comparison>& comparison, const std::vector<Shape>& shapes,
                      const Conditions& conditions);

}  // namespace oblong::bench
