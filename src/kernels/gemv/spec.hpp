// GEMV: a matrix times one or two vectors, on a GPU.
#pragma once

#include "kernels/common/planning/panel_model.hpp"

namespace oblong::detail {

inline constexpr int gemv_threads = 256;
/// The rows that each thread sums.
inline constexpr int gemv_rows = 4;
/// The values of k that a thread loads at once.
constexpr int gemv_depth(int scalar_bytes) { return 16 / scalar_bytes; }

/// Shared memory holds the threads' totals in double precision, with a quarter more as padding.
constexpr Resources gemv_resources(int vectors, ScalarKind scalar) {
  const bool complex = is_complex_kind(scalar);
  return {gemv_threads, gemv_rows * gemv_threads / 4 * 5 * (complex ? 16 : 8),
          complex && vectors > 1 ? 3 : 4};
}

struct GemvSpec : KernelSpec {
  static constexpr std::string_view name = "gemv";
  static constexpr Variant variant{"oblong::vectors"};
  static constexpr Capabilities needs = capability::gpu;
  static constexpr bool takes(ScalarKind /*scalar*/) { return true; }

  /// The tile's n is the number of vectors.
  struct Params {
    /// The threads that share a row, each taking every `k_partitions`-th value of k.
    int k_partitions;
  };

  struct Costs {
    explicit Costs(const Constants& from);

    WaveCosts waves;
    /// Of a team, of adding one partition, of a round of loads, and of each vector in it.
    double start, finish, round, vector;
    /// The load rate is one multiprocessor's. Each contiguous segment costs `segment_bytes` more.
    double memory_rate, load_rate, segment_bytes;
  };

  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink);
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs);
  static void explain(const Decomposition& plan, const Params& params, const Shape& shape,
                      Explanation& explanation);
  static std::vector<Request> examples(ScalarKind scalar) {
    return {{{1, 1, 1, 1}, scalar}, {{2, 2, 1, 1}, scalar}};
  }
};

using GemvFamily = Family<GemvSpec>;

}  // namespace oblong::detail
