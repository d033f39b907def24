// The command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shape.hpp"

namespace oblong::bench {

struct Settings {
  bool tensor_cores = true;
  bool kokkos_kernels = true;
  bool cublas = true;
  bool openblas = true;
};

struct Arguments {
  /// Set if the program is done: after --help, --version or a mistake, which has been printed.
  std::optional<int> exit_status;
  std::vector<Shape> shapes;
  /// Whether the user named no shapes, so that they may be shrunk to suit the machine.
  bool default_shapes = false;
  bool overhead = false;
  std::string csv_path;
  Settings settings;
  /// The program's name and its --kokkos-* arguments.
  std::vector<char*> for_kokkos;
};

/// \throws std::exception on a bad shape, shape file or suite.
Arguments parse_arguments(int argc, char** argv);

}  // namespace oblong::bench
