// The command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/ranks.hpp"
#include "measure/result.hpp"
#include "report/comparison.hpp"

namespace oblong::bench {

struct Settings {
  Conditions conditions;
  bool tensor_cores = true;
  bool kokkos_kernels = true;
  bool cublas = true;
  bool openblas = true;
  /// The ranks that take their operands from the same memory as this one.
  int memory_sharers = 1;
};

struct Arguments {
  /// Set if the program is done: after --help, --version or a mistake, which has been printed.
  std::optional<int> exit_status;
  std::vector<Shape> shapes;
  /// Where what is timed is not quite what the files say.
  std::vector<std::string> notes;
  /// Whether the user named no shapes, so that they may be shrunk to suit the machine.
  bool default_shapes = false;
  bool overhead = false;
  /// If not empty, where to save a profile that is fitted instead of measuring shapes.
  std::string tune_path;
  double tune_seconds = 180;
  /// Results to show instead of measuring any.
  std::optional<Run> saved;
  std::optional<Comparison> comparison;
  std::string csv_path, report_path, chart_path;
  Settings settings;
  /// The program's name and its --kokkos-* arguments.
  std::vector<std::string> for_kokkos;
};

/// Collective: only rank 0 reads files, which another host may not see.
/// \throws SharedError on a bad shape, file or suite.
Arguments parse_arguments(int argc, char** argv, const Ranks& ranks);

}  // namespace oblong::bench
