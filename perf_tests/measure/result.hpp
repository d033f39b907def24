// What was measured, on a machine and for a shape.
#pragma once

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "measure/conditions.hpp"
#include "measure/shape.hpp"

namespace oblong::bench {

struct Machine {
  std::string device, back_end;
  std::string oblong_version, kokkos_version;
  /// What oblong::configuration prints.
  std::string oblong_build;
  std::string date;
  int ranks = 1, hosts = 1;
  /// Empty unless MPI was started.
  std::string mpi_version;
  /// Empty for a peer that does not run.
  std::string kokkos_kernels_version, cublas_version, openblas_version;
  /// The vendor BLAS that Kokkos Kernels was built with, or "none".
  std::string kokkos_kernels_blas;
  double bytes_per_second = 0;
  /// Of a CPU, and else 0: the rate with a byte that is read and written counted once, and the size
  /// of the caches that the run's threads can use.
  double one_way_bytes_per_second = 0, cache_bytes = 0;
  /// In single and in double precision, and on inputs of 16 bits.
  double operations_per_second = 0, double_operations_per_second = 0;
  double half_operations_per_second = 0;
  /// What the peak rates were measured with.
  std::string peak_source;
};

/// One contender on one shape.
struct Figures {
  double seconds = 0;
  /// Relative, in the Frobenius norm.
  double error = 0;
  bool wrong = false;
  /// The distance between the quartiles of its samples, as a share of `seconds`.
  double noise = 0;
};

/// The seconds of each rank's own product by oblong, without any collective.
struct Spread {
  double least, median, most;
  int slowest_rank;
  std::string slowest_host;
};

struct Result {
  Shape shape;
  Conditions conditions;
  /// Why the shape did not run, or empty.
  std::string skipped;
  std::string variant;
  bool tensor_cores = false;
  Figures oblong;
  std::optional<Figures> kokkos_kernels, cublas, openblas;
  /// By a peer's column: why it did not run, in words that follow its name.
  std::map<std::string, std::string> excuses;
  /// Of a run on several ranks, or of a distributed product.
  std::optional<Spread> spread;
};

struct Run {
  Machine machine;
  std::vector<Result> results;
};

struct Peer {
  using Member = std::optional<Figures> Result::*;
  const char *name, *column;
  Member figures;

  [[nodiscard]] double speedup(const Result& result) const {
    return (result.*figures)->seconds / result.oblong.seconds;
  }
  /// Empty if it ran, or gave no reason.
  [[nodiscard]] std::string excuse(const Result& result) const {
    const auto found = result.excuses.find(column);
    return found == result.excuses.end() ? "" : found->second;
  }
  /// Those in which it ran.
  [[nodiscard]] std::vector<Result> rows_among(const std::vector<Result>& results) const {
    std::vector<Result> rows;
    std::copy_if(results.begin(), results.end(), std::back_inserter(rows),
                 [&](const Result& result) { return (result.*figures).has_value(); });
    return rows;
  }
};

inline constexpr Peer cublas_peer{"cuBLAS", "cublas", &Result::cublas};
inline constexpr Peer openblas_peer{"OpenBLAS", "openblas", &Result::openblas};
inline constexpr Peer kokkos_kernels_peer{"Kokkos Kernels", "kokkos_kernels",
                                          &Result::kokkos_kernels};
inline constexpr std::array all_peers{cublas_peer, openblas_peer, kokkos_kernels_peer};

/// Kokkos Kernels with a vendor's BLAS is quite another peer than without, so its name says which.
inline std::string label_of(const Peer& peer, const Machine& machine) {
  const std::string& blas = machine.kokkos_kernels_blas;
  if (peer.figures != &Result::kokkos_kernels || blas.empty()) return peer.name;
  return std::string(peer.name) + " (" + (blas == "none" ? "no vendor BLAS" : blas) + ")";
}

inline std::vector<Shape> shapes_of(const Run& run) {
  std::vector<Shape> shapes(run.results.size());
  std::transform(run.results.begin(), run.results.end(), shapes.begin(),
                 [](const Result& result) { return result.shape; });
  return shapes;
}

/// Each once, in the order of their first rows. Only a file that joins runs has several.
inline std::vector<Conditions> conditions_of(const std::vector<Result>& results) {
  std::vector<Conditions> all;
  for (const Result& result : results) {
    if (std::count(all.begin(), all.end(), result.conditions) == 0)
      all.push_back(result.conditions);
  }
  return all;
}

inline std::vector<Result> rows_under(const Conditions& conditions,
                                      const std::vector<Result>& results) {
  std::vector<Result> rows;
  std::copy_if(results.begin(), results.end(), std::back_inserter(rows),
               [&](const Result& result) { return result.conditions == conditions; });
  return rows;
}

inline std::ptrdiff_t count_wrong(const std::vector<Result>& results) {
  return std::count_if(results.begin(), results.end(),
                       [](const Result& result) { return result.oblong.wrong; });
}

}  // namespace oblong::bench
