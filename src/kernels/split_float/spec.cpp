#include "kernels/split_float/spec.hpp"

#include <array>
#include <cmath>

namespace oblong::detail {
namespace {

// With r accumulations over k, the error grows as the root of k / r^2. It reaches 2.5e-7 near 6000.
constexpr double error_budget = 5000;

TiledKernel tiled(const Variant& variant, const Tile& real, const Resources& resources,
                  ScalarKind scalar, const SplitFloatCosts& given) {
  TiledKernel kernel{variant, tile_for(scalar, real), resources, {given.rates, given.overhead}};
  kernel.costs.set_step(kernel.tile, scalar, given.rate);
  kernel.costs.tile = given.tile;
  kernel.costs.start = given.start;
  return kernel;
}

TiledKernel blocked(const Tile& tile, const Resources& resources, const Request& request,
                    const SplitFloatCosts& costs) {
  TiledKernel kernel = tiled(variants::blocked, tile, resources, request.scalar, costs);
  const double terms = real(request.shape.k) * (is_complex_kind(request.scalar) ? 2 : 1);
  kernel.fewest_accumulations = static_cast<Index>(std::ceil(std::sqrt(terms / error_budget)));
  return kernel;
}

TiledKernel small_k(int config, int teams, const Request& request, const SplitFloatCosts& costs) {
  const Tile& panel = bf16_panels[config];
  TiledKernel kernel = tiled(variants::small_k, panel,
                             bf16_panel_resources(panel.n, panel.k, teams), request.scalar, costs);
  // Staging a panel costs about one tile, so it is shared by many. Where memory is the limit
  // anyway, fewer keep the teams' stores closer together.
  kernel.tiles_per_team = std::array{6, 12, 16, 16}.at(config);
  if (request.scalar == ScalarKind::float32 && !request.c_aligned) kernel.halo = halo_columns;
  return kernel;
}

}  // namespace

SplitFloatCosts::SplitFloatCosts(const Constants& from)
    : rates(MemoryRates::of_gpu(from)),
      overhead(OverheadCosts::of_gpu(from)),
      rate(from("rate")),
      tile(from("tile")),
      start(from("start")) {}

TiledKernel WgmmaBlockedSpec::kernel(int /*config*/, const Request& request,
                                     const Device& /*device*/, const Costs& costs) {
  TiledKernel kernel = blocked(wgmma_tile, wgmma_resources, request, costs);
  // A persistent team loads its next tile while it stores the last.
  kernel.tiles_per_team = most_tiles_per_team;
  return kernel;
}

TiledKernel WgmmaSmallKSpec::kernel(int config, const Request& request, const Device& /*device*/,
                                    const Costs& costs) {
  return small_k(config, wgmma_panel_teams, request, costs);
}

TiledKernel HmmaBlockedSpec::kernel(int /*config*/, const Request& request,
                                    const Device& /*device*/, const Costs& costs) {
  TiledKernel kernel = blocked(hmma_tile, hmma_resources, request, costs);
  kernel.costs.alone = costs.alone;
  return kernel;
}

TiledKernel HmmaSmallKSpec::kernel(int config, const Request& request, const Device& /*device*/,
                                   const Costs& costs) {
  return small_k(config, hmma_teams, request, costs);
}

}  // namespace oblong::detail
