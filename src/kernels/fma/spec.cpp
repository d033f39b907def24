#include "kernels/fma/spec.hpp"

#include <iterator>

namespace oblong::detail {
namespace {

constexpr MemoryRates host_rates{3220, 41.9, 64};
constexpr OverheadCosts host_overhead{0, 1530, 2.19};

// Staging a panel costs about one tile, so it is shared by many.
constexpr int tiles_per_panel = 8;

// A panel of B is in shared memory already.
void add_staging(TileCosts& costs, double each, const Tile& step, bool small_k) {
  costs.step += each * (step.m + (small_k ? 0 : step.n)) * step.k;
}

TileCosts host_tile_costs(const FmaConfig& config, ScalarKind scalar, bool small_k) {
  const Tile& tile = config.tile;
  TileCosts costs{host_rates, host_overhead};
  costs.set_step(tile, scalar, 8);
  const double per_k = costs.step / tile.k;
  add_staging(costs, 0.5, tile, small_k);
  if (!small_k) costs.tile = 16 * per_k * config.k_partitions;
  // The processors may be fewer than planned for, so only a long k is worth splitting.
  costs.overhead.reduction_launch = 1280 * 64 * 64 * per_k / (tile.m * tile.n);
  return costs;
}

TileCosts gpu_tile_costs(const FmaConfig& config, const Request& request, bool small_k,
                         const FmaTileCosts& given) {
  TileCosts costs{given.rates, given.overhead};
  costs.set_step(config.tile, request.scalar, given.rate[static_cast<int>(request.scalar)]);
  add_staging(costs, given.staging, config.tile, small_k);
  costs.tile = given.tile;
  costs.start = given.start;
  costs.alone = given.alone;
  if (!request.alternate) costs.unaligned = given.unaligned;
  return costs;
}

TiledKernel tiled_kernel(const Variant& variant, int number, const Request& request,
                         const Device& device, const FmaTileCosts& costs) {
  const bool small_k = variant == variants::small_k;
  const FmaConfig config = fma_config(is_cpu(device), request.scalar, number);
  return {variant,
          {config.tile.m, config.tile.n, small_k ? config.panel_k : config.tile.k},
          fma_resources(config, request.scalar, small_k),
          is_cpu(device) ? host_tile_costs(config, request.scalar, small_k)
                         : gpu_tile_costs(config, request, small_k, costs),
          small_k ? tiles_per_panel : 1};
}

// A host thread does one thing after another, and has no neighbours to wait for.
double on_host(const Decomposition& plan, double team, const Request& request,
               const Device& device) {
  // The processors may be fewer than planned for, so only a long k is worth splitting.
  const double reduction = 20000 + 160 * real(request.shape.m) * real(request.shape.n);
  return real(plan.passes) * (rounds(real(plan.teams), device.multiprocessors) * team +
                              (plan.slices > 1 ? reduction : 0)) +
         host_overhead.scatter(request, device);
}

double real_products(ScalarKind scalar) { return is_complex_kind(scalar) ? 4 : 1; }

}  // namespace

FmaTileCosts::FmaTileCosts(const Constants& from)
    : rates(MemoryRates::of_gpu(from)),
      overhead(OverheadCosts::of_gpu(from)),
      rate{from.of("fma")("float_rate"), from.of("fma")("double_rate"),
           from.of("fma")("cfloat_rate"), from.of("fma")("cdouble_rate")},
      staging(from("staging")),
      tile(from("tile")),
      start(from("start")),
      alone(from("alone")),
      unaligned(from("unaligned")) {}

bool FmaBlockedSpec::lists(int config, const Request& request, const Device& device,
                           const Search& /*search*/) {
  return !request.alternate ||
         stores_both_ways(fma_config(is_cpu(device), request.scalar, config).tile);
}

TiledKernel FmaBlockedSpec::kernel(int config, const Request& request, const Device& device,
                                   const Costs& costs) {
  TiledKernel kernel = tiled_kernel(variants::blocked, config, request, device, costs);
  if (is_cpu(device)) return kernel;
  kernel.costs.step *= costs.config[config];
  if (fma_config(false, request.scalar, config).k_partitions > 1)
    kernel.costs.tile = costs.partitioned_tile;
  return kernel;
}

bool FmaSmallKSpec::lists(int config, const Request& request, const Device& device,
                          const Search& search) {
  return request.shape.k <= fma_config(is_cpu(device), request.scalar, config).panel_k &&
         FmaBlockedSpec::lists(config, request, device, search);
}

TiledKernel FmaSmallKSpec::kernel(int config, const Request& request, const Device& device,
                                  const Costs& costs) {
  return tiled_kernel(variants::small_k, config, request, device, costs);
}

void FmaUpdateSpec::candidates(const Request& request, const Device& device, const Costs& /*costs*/,
                               Sink<Params>& sink) {
  constexpr PanelConfig config = fma_update_config;
  constexpr int widest = 16;
  // Up to a k of 2, an instruction of the tensor cores would be nearly all padding.
  if (request.shape.k > (device.capabilities.has(capability::fp64_mma) ? 2 : config.size)) return;
  list({fma_panels, 0, panel_resources(fma_panels, config.threads, config.per_multiprocessor)},
       widest, request, sink);
}

double FmaUpdateSpec::nanoseconds(const Decomposition& plan, const Params& params,
                                  const Request& request, const Device& device,
                                  const Costs& costs) {
  const Tile& tile = plan.tile;
  if (is_cpu(device)) {
    const double terms = tile.m * rounds(tile.n, 2) * 2 * real_products(request.scalar);
    const double panel = tile.m * (tile.k + tile.n) + terms * tile.k / 2;
    return on_host(plan, 300 + params.panels_per_team * panel, request, device);
  }
  const UpdateWork work(plan, params, request, costs);
  const double k = tile.k;
  const int threads = plan.resources.threads;
  const double elements = work.rows * (k + work.cols) / threads;
  const double sums = rounds(work.rows * rounds(work.cols, 2) / 4, threads) * (k + 4) *
                      real_products(request.scalar);
  const double team =
      costs.start + costs.resident_load * k * work.cols / threads / 2 +
      work.panels * (costs.panel + costs.copy * elements + costs.multiply_add * sums);
  return costs.waves.nanoseconds(plan, {team, work.memory}, request, device);
}

void FmaInnerProductSpec::candidates(const Request& request, const Device& device,
                                     const Costs& /*costs*/, Sink<Params>& sink) {
  constexpr int configs = std::size(fma_inner_configs);
  for (int number = 0; number < configs; ++number) {
    const PanelConfig& config = fma_inner_configs[number];
    const int side = 8 * config.size;
    if (request.shape.n > side && number + 1 < configs) continue;
    const int teams = fma_inner_occupancy(config, request.scalar);
    list({fma_panels, number, panel_resources(fma_panels, config.threads, teams)}, {side, side, 0},
         request, device, sink);
  }
}

double FmaInnerProductSpec::nanoseconds(const Decomposition& plan, const Params& params,
                                        const Request& request, const Device& device,
                                        const Costs& costs) {
  const Tile& tile = plan.tile;
  const double side = fma_inner_configs[params.config].size;
  if (is_cpu(device)) {
    const double terms =
        rounds(tile.m, side) * side * rounds(tile.n, side) * side * real_products(request.scalar);
    return on_host(plan, 6000 + plan.slice_k * (tile.m + tile.n + terms / 2), request, device);
  }
  const InnerProductWork work(plan, params, request, costs);
  const double squares = rounds(tile.m, side) * rounds(work.cols, side);
  const double sums = rounds(work.length, std::floor(plan.resources.threads / squares)) * side *
                      side * real_products(request.scalar);
  const double team = work.fixed + work.panels * (costs.panel + costs.copy * work.elements +
                                                  costs.multiply_add * sums);
  return costs.waves.nanoseconds(plan, {team, work.memory}, request, device);
}

std::vector<Request> FmaInnerProductSpec::examples(ScalarKind scalar) {
  std::vector<Request> examples;
  add_examples(examples, 1, 1, scalar);
  return examples;
}

}  // namespace oblong::detail
