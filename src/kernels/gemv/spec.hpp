// GEMV: a matrix times one or two vectors, on a GPU.
#pragma once

#include "kernels/common/planning/cost_model.hpp"
#include "kernels/gemv/sizes.hpp"

namespace oblong::detail {

struct GemvSpec : KernelSpec {
  static constexpr std::string_view name = "gemv";
  static constexpr Variant variant{"oblong::vectors"};
  static constexpr Capabilities needs = capability::gpu;
  static constexpr bool takes(ScalarKind /*scalar*/) { return true; }
  static bool takes_formats(const Request& request) {
    return request.formats.are_own() ||
           (has_narrow_a(request) && gemv_takes_narrow(request.scalar));
  }

  /// With one vector it is the fastest kernel, at times by less than the models can tell. A
  /// vector times itself is left to the kernels that read it once.
  static constexpr bool preempts(const Request& request) {
    return !request.one_input && request.shape.batch == 1 &&
           std::min(request.shape.m, request.shape.n) == 1;
  }

  /// A team's threads form a grid of `lanes`, which take rows, by `k_partitions`. Any beyond it
  /// stay idle.
  struct Params {
    int config;
    int lanes, k_partitions;
    /// Whether a lane's rows are neighbours, and not `lanes` apart.
    bool adjacent_rows;
  };

  struct Costs {
    explicit Costs(const Constants& from);

    OverheadCosts overhead;
    /// One team's waiting: to start, for a round of loads, to share its sums, and for each
    /// partition that a thread then adds.
    double start, round, finish, partition;
    /// A multiprocessor's time for a load of 256 threads, and for each cache line that a warp asks
    /// for.
    double load, line;
    /// Operands under `cache_bytes` come at the cache's rate. Each contiguous segment costs
    /// `segment_bytes` more, and long rows that end within a warp cost the share `split_warps`
    /// more.
    double memory_rate, cache_rate, cache_bytes, segment_bytes, split_warps;
    /// The cache fetches whole blocks, and this share of those that two teams have in common comes
    /// twice. Lanes that do not divide warps evenly cost a share too. Half of both is reached after
    /// `drift_rounds`, as the teams drift apart.
    double overfetch, odd_lanes, drift_rounds;
    /// From the cache, the weight of the sectors at the ends of a team's part of a column.
    double cached_sector;
    /// The shares of a team's time, and of a wave's, for which the GPU drains.
    double tail, drift;
  };

  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink);
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs);
  static void explain(const Decomposition& plan, const Params& params, const Shape& shape,
                      Explanation& explanation);
  static std::vector<Request> examples(ScalarKind scalar) {
    return with_narrow_examples({{{2, 2, 1, 1}, scalar}});
  }
};

using GemvFamily = Family<GemvSpec>;

}  // namespace oblong::detail
