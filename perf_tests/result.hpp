// What was measured, on a machine and for a shape.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "shape.hpp"

namespace oblong::bench {

struct Machine {
  std::string device, back_end;
  std::string kokkos_version;
  /// Empty for a peer that does not run.
  std::string kokkos_kernels_version, cublas_version, openblas_version;
  /// The vendor BLAS that Kokkos Kernels was built with, or "none".
  std::string kokkos_kernels_blas;
  double bytes_per_second = 0;
  /// In single and in double precision.
  double operations_per_second = 0, double_operations_per_second = 0;
  /// What the peak rates were measured with.
  std::string peak_source;
};

/// One contender on one shape.
struct Figures {
  double seconds = 0;
  /// Relative, in the Frobenius norm.
  double error = 0;
  bool wrong = false;
};

struct Result {
  Shape shape;
  /// Why the shape did not run, or empty.
  std::string skipped;
  std::string variant;
  bool tensor_cores = false;
  Figures oblong;
  std::optional<Figures> kokkos_kernels, cublas, openblas;
};

inline double peak_rate(const Shape& shape, const Machine& machine) {
  return is_double(shape) ? machine.double_operations_per_second : machine.operations_per_second;
}

inline bool is_bound_by_memory(const Shape& shape, const Machine& machine) {
  return least_bytes(shape) / machine.bytes_per_second >
         operations(shape) / peak_rate(shape, machine);
}

inline double limit_seconds(const Shape& shape, const Machine& machine) {
  return std::max(least_bytes(shape) / machine.bytes_per_second,
                  operations(shape) / peak_rate(shape, machine));
}

}  // namespace oblong::bench
