// Candidates and costs for kernels with tiles of fixed sizes. A blocked kernel sums each tile over
// k, split or whole. A small-k kernel keeps all of k of its panel of B, and streams tiles past it.
#pragma once

#include <functional>
#include <optional>

#include "kernels/common/planning/cost_model.hpp"

namespace oblong::detail {

/// In bytes per nanosecond: of the device, and of one multiprocessor.
struct MemoryRates {
  double memory, load, store;

  static MemoryRates of_gpu(const Constants& from) {
    const Constants shared = from.of("tiled");
    return {shared("memory_rate"), shared("load_rate"), shared("store_rate")};
  }
};

/// Of one kernel on one request.
struct TileCosts {
  MemoryRates rates;
  OverheadCosts overhead;
  /// The values of k in a step, the time of its products, and the least that a team takes for it.
  int step_k = 1;
  double step = 0, latency = 0;
  /// Of each tile, and of each team, apart from its steps and its stores.
  double tile = 0, start = 0;
  /// Factors: for a team with a multiprocessor to itself; for a grid of more than one wave; and for
  /// stores to a C that is not aligned.
  double alone = 1, later_waves = 1, unaligned = 1;

  /// `rate` is a multiprocessor's, in real multiply-adds per nanosecond.
  void set_step(const Tile& each, ScalarKind scalar, double rate) {
    step_k = each.k;
    step = each.m * each.n * each.k * (is_complex_kind(scalar) ? 4.0 : 1.0) / rate;
  }
};

struct TiledKernel {
  /// variants::blocked or variants::small_k, which takes no product deeper than its tile.
  Variant variant;
  Tile tile;
  Resources resources;
  TileCosts costs;
  /// The most tiles that a team takes: as a persistent blocked kernel, or past one panel of B.
  int tiles_per_team = 1;
  /// Of small-k teams, where there are enough tiles. More keep the last, partly filled wave short.
  int least_waves = 4;
  /// For accuracy, k is cut into at least so many sums.
  Index fewest_accumulations = 1;
  /// As in Blocking.
  int halo = 0, row_classes = 1;
};

/// The tensor cores take a complex product as a real one with twice the rows and twice the k.
constexpr Tile tile_for(ScalarKind scalar, const Tile& real) {
  return is_complex_kind(scalar) ? Tile{real.m / 2, real.n, real.k / 2} : real;
}

/// For the tensor cores' sums in float. With r accumulations over k, the error grows as the root of
/// k / r^2, and reaches 2.5e-7 where that is near 6000.
inline Index fewest_float_accumulations(const Request& request) {
  const double terms = real(request.shape.k) * (is_complex_kind(request.scalar) ? 2 : 1);
  return static_cast<Index>(std::ceil(std::sqrt(terms / 5000)));
}

/// Of a persistent kernel, whose teams take up to `tiles_per_team` each: whole waves of `wave`.
constexpr Index persistent_teams(Index work_tiles, Index wave, int tiles_per_team) {
  return std::min(work_tiles, wave * ceil_div(work_tiles, wave * tiles_per_team));
}

/// Leaves out plans that cannot beat the search's best.
void list_tiled_plans(const TiledKernel& kernel, const Request& request, const Device& device,
                      const Search& search, const std::function<void(const Decomposition&)>& offer);
double tiled_nanoseconds(const Decomposition& plan, const TileCosts& costs, const Request& request,
                         const Device& device);
std::string tiled_reason(const Decomposition& plan, const Shape& shape);

/// Makes a spec of a `Derived` that has a name, needs, `takes`, Costs, and these:
///
///   configs                                 How many sizes it is compiled for.
///   lists(config, request, device, search)  Whether that size is a candidate.
///   kernel(config, request, device, costs)  Its TiledKernel.
template <class Derived>
struct TiledSpec : KernelSpec {
  struct Params {
    int config;
  };

  template <class Costs>
  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink) {
    for (int config = 0; config < Derived::configs; ++config) {
      if (!Derived::lists(config, request, device, sink.search())) continue;
      list_tiled_plans(Derived::kernel(config, request, device, costs), request, device,
                       sink.search(),
                       [&sink, config](const Decomposition& plan) { sink.offer(plan, {config}); });
    }
  }

  template <class Costs>
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs) {
    return tiled_nanoseconds(plan, Derived::kernel(params.config, request, device, costs).costs,
                             request, device);
  }

  static void explain(const Decomposition& plan, const Params& /*params*/, const Shape& shape,
                      Explanation& explanation) {
    explanation.reason = tiled_reason(plan, shape);
  }

  static std::vector<Request> examples(ScalarKind scalar) { return {{{1, 1, 1, 1}, scalar}}; }
};

}  // namespace oblong::detail
