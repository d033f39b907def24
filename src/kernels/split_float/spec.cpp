#include "kernels/split_float/spec.hpp"

namespace oblong::detail {
namespace {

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
  kernel.fewest_accumulations = fewest_float_accumulations(request);
  return kernel;
}

// Each class ends in a tile that is partly empty, and has two panels that are not aligned. Its rows
// of A are far apart, so they must lie along k.
bool suits_row_classes(const Bf16Panel& panel, const Request& request) {
  const Shape& shape = request.shape;
  const Tile tile = panel.tile();
  return request.a_along_k &&
         real(round_up(shape.m, Index{aligned_row_classes} * tile.m)) <= 1.1 * real(shape.m) &&
         shape.n >= Index{8} * tile.n;
}

}  // namespace

// Halos are only at a panel's ends, so its parts would share sectors.
bool DeepSmallKSpec::lists(int config, const Request& request, const Device& /*device*/,
                           const Search& search) {
  return !request.alternate &&
         (search.exhaustive || request.c_aligned || suits_row_classes(panels.at(config), request));
}

TiledKernel bf16_small_k(const Bf16Panel& panel, const Request& request,
                         const SplitFloatCosts& costs) {
  TiledKernel kernel =
      tiled(variants::small_k, panel.tile(), panel.resources(), request.scalar, costs);
  kernel.tiles_per_team = panel.tiles_per_team;
  // A wide panel takes long to stage, so its teams are few.
  if (panel.parts > 1) kernel.least_waves = 1;
  if (request.scalar != ScalarKind::float32 || request.c_aligned) return kernel;
  if (suits_row_classes(panel, request)) {
    kernel.row_classes = aligned_row_classes;
  } else {
    kernel.halo = halo_columns;
  }
  return kernel;
}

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

TiledKernel HmmaBlockedSpec::kernel(int /*config*/, const Request& request,
                                    const Device& /*device*/, const Costs& costs) {
  TiledKernel kernel = blocked(hmma_tile, hmma_resources, request, costs);
  kernel.costs.alone = costs.alone;
  return kernel;
}

}  // namespace oblong::detail
