// The candidates and costs of the blocked and the small-k kernel.
#include "kernels/dmma/spec.hpp"

namespace oblong::detail {
namespace {

// Staging a panel costs about one tile, so it is shared by many.
constexpr int tiles_per_panel = 8;

bool is_listed(const DmmaConfig& config, const Request& request, const Search& search) {
  // One of half the width does the same with less.
  const bool too_wide = config.n > 32 && config.n >= 2 * request.shape.n;
  return dmma_takes(request.scalar, config, has_narrow_a(request)) &&
         (search.exhaustive || !too_wide || !search.has_plan);
}

// A step takes `step_chunks` chunks of k.
TileCosts costs_of(const DmmaConfig& config, int step_chunks, const DmmaStepCosts& step,
                   double overhead, const Request& request, const Device& device,
                   const DmmaTileCosts& given) {
  const ScalarKind scalar = request.scalar;
  TileCosts costs{given.rates, given.overhead};
  costs.set_step(dmma_tile(scalar, {config.warps, config.n, step_chunks, 0}), scalar,
                 given.rate * dmma_speed(device));
  if (!is_complex_kind(scalar))
    costs.step *= step.slowdown[request.a_along_k ? 1 : 0][request.b_along_k ? 1 : 0];
  costs.step += overhead * (is_single_kind(scalar) && !request.a_along_k ? given.single_across : 1);
  costs.latency = step.latency;
  costs.tile = given.tile;
  costs.start = given.start;
  costs.alone = given.alone;
  costs.unaligned = request.alternate ? given.unaligned_down : given.unaligned;
  return costs;
}

}  // namespace

DmmaStepCosts::DmmaStepCosts(const Constants& from, const std::string& tiles)
    : slowdown{{from(tiles + ".a_across_b_across"), from(tiles + ".a_across_b_along")},
               {from(tiles + ".a_along_b_across"), from(tiles + ".a_along_b_along")}},
      overhead(from(tiles + ".overhead")),
      latency(from(tiles + ".latency")) {}

DmmaTileCosts::DmmaTileCosts(const Constants& from)
    : rates(MemoryRates::of_gpu(from)),
      overhead(OverheadCosts::of_gpu(from)),
      rate(from.of("dmma")("rate")),
      narrow(from, "narrow"),
      single_across(from("single_across")),
      tile(from("tile")),
      start(from("start")),
      alone(from("alone")),
      unaligned(from("unaligned")),
      unaligned_down(from("unaligned_down")) {}

DmmaBlockedSpec::Costs::Costs(const Constants& from)
    : DmmaTileCosts(from),
      wide(from, "wide"),
      ahead(from, "ahead"),
      further_chunk(from("further_chunk")),
      largest_start(from("largest.start")),
      largest_alone(from("largest.alone")),
      largest_later_waves(from("largest.later_waves")),
      config(config_factors<configs>(from)) {}

bool DmmaBlockedSpec::lists(int config, const Request& request, const Device& /*device*/,
                            const Search& search) {
  return is_listed(dmma_blocked_configs[config], request, search);
}

TiledKernel DmmaBlockedSpec::kernel(int config, const Request& request, const Device& device,
                                    const Costs& costs) {
  const DmmaConfig& size = dmma_blocked_configs[config];
  const DmmaStepCosts& step = size.n == 64 && size.chunks == 1 ? costs.ahead
                              : size.n > 64                    ? costs.wide
                                                               : costs.narrow;
  const double overhead = step.overhead * (1 + costs.further_chunk * (size.chunks - 1));
  TiledKernel kernel{variants::blocked, dmma_tile(request.scalar, size),
                     dmma_resources(size, request.scalar, false),
                     costs_of(size, size.chunks, step, overhead, request, device, costs)};
  kernel.costs.step *= costs.config[config];
  if (size.per_multiprocessor == 1) {
    kernel.costs.start = costs.largest_start;
    kernel.costs.alone = costs.largest_alone;
    kernel.costs.later_waves = costs.largest_later_waves;
  }
  return kernel;
}

bool DmmaSmallKSpec::lists(int config, const Request& request, const Device& /*device*/,
                           const Search& search) {
  return is_listed(dmma_small_k_configs[config], request, search);
}

TiledKernel DmmaSmallKSpec::kernel(int config, const Request& request, const Device& device,
                                   const Costs& costs) {
  const DmmaConfig& size = dmma_small_k_configs[config];
  return {variants::small_k, dmma_tile(request.scalar, size),
          dmma_resources(size, request.scalar, true),
          costs_of(size, 1, costs.narrow, costs.narrow.overhead, request, device, costs),
          tiles_per_panel};
}

}  // namespace oblong::detail
