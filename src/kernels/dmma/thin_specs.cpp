// The candidates and costs of the update, the inner product and SYRK.
#include <algorithm>

#include "kernels/dmma/spec.hpp"

namespace oblong::detail {
namespace {

PanelKernel panel_kernel(int number, const PanelConfig& config) {
  return {dmma_panels, number,
          panel_resources(dmma_panels, config.threads, config.per_multiprocessor)};
}

// Of `count` instructions for each product of the batch.
double on_tensor_cores(double count, double each, const Request& request, const Device& device) {
  return real(request.shape.batch) * count * each / dmma_speed(device) / device.multiprocessors;
}

// The last step of each segment may be partly empty.
Index syrk_steps(const Request& request) {
  return request.segments * ceil_div(request.shape.k / request.segments, syrk_step);
}

}  // namespace

void DmmaUpdateSpec::candidates(const Request& request, const Device& /*device*/,
                                const Costs& /*costs*/, Sink<Params>& sink) {
  const auto& [m, n, k, batch] = request.shape;
  const int widest = is_complex_kind(request.scalar) ? 32 : 64;
  const double bytes =
      (input_elements(request) + output_elements(request)) * bytes_of(request.scalar);
  for (int number = 0; number < static_cast<int>(std::size(dmma_update_configs)); ++number) {
    const PanelConfig& config = dmma_update_configs[number];
    if (k > config.size || (config.size > 16 && k <= config.size / 2)) continue;
    if (config.early && bytes > most_early_bytes) continue;
    if (config.size > deepest_wide_update &&
        (!has_narrow_a(request) || is_complex_kind(request.scalar) || n > widest_deep_update))
      continue;
    list(panel_kernel(number, config), widest, request, sink);
    if (n > widest / 2) list(panel_kernel(number, config), widest / 2, request, sink);
  }
}

DmmaUpdateSpec::Costs::Costs(const Constants& from)
    : UpdateCosts(from),
      copy(from("copy")),
      store(from("store")),
      rows(from("rows")),
      step(from("step")),
      single(from("single")),
      instruction(from("instruction")),
      no_l1_cache(from("no_l1_cache")),
      along_rows(from("along_rows")),
      config(config_factors<std::size(dmma_update_configs)>(from)) {}

double DmmaUpdateSpec::nanoseconds(const Decomposition& plan, const Params& params,
                                   const Request& request, const Device& device,
                                   const Costs& costs) {
  const UpdateWork work(plan, params, request, costs);
  const double k = plan.tile.k;
  const double parts = is_complex_kind(request.scalar) ? 2 : 1;
  const int threads = plan.resources.threads;
  const double elements = work.rows * (k + work.cols * costs.store) / threads;
  const double groups = rounds(plan.tile.n * parts, 16);
  const double steps = rounds(k * parts, 8);
  const double products =
      rounds(rounds(work.rows, 16), threads / 32.0 / (groups > 2 ? 4 : groups)) *
      (costs.rows + steps * costs.step) * (is_single_kind(request.scalar) ? costs.single : 1);
  const bool copies_whole_units =
      request.c_aligned ||
      (request.shape.batch > 1 &&
       !is_odd_length(request, request.c_down ? request.shape.m : request.shape.n));
  const bool lacks_cache = resident_teams(plan.resources, device.limits) > 4 && !copies_whole_units;
  const double team = (costs.start + costs.resident_load * steps +
                       work.panels * (costs.panel + costs.copy * elements + products)) *
                      (lacks_cache ? costs.no_l1_cache : 1) * costs.config[params.config];
  const double instructions = work.down * work.across * rounds(work.rows, 16) * 2 * groups * steps;
  const double order =
      request.c_aligned && !request.c_down && k * parts > 32 ? costs.along_rows : 1;
  return costs.waves.nanoseconds(
      plan,
      {team * order, work.memory * order,
       on_tensor_cores(instructions, costs.instruction, request, device)},
      request, device);
}

// A size is listed only for a k that needs its depth.
std::vector<Request> DmmaUpdateSpec::examples(ScalarKind scalar) {
  std::vector<Request> examples;
  for (const PanelConfig& config : dmma_update_configs) {
    if (!config.early) examples.push_back({{1, 1, config.size, 1}, scalar});
  }
  return with_narrow_examples(examples);
}

void DmmaInnerProductSpec::candidates(const Request& request, const Device& device,
                                      const Costs& /*costs*/, Sink<Params>& sink) {
  const auto& [m, n, k, batch] = request.shape;
  constexpr int configs = std::size(dmma_inner_configs);
  for (int number = 0; number < configs; ++number) {
    const PanelConfig& config = dmma_inner_configs[number];
    const Tile largest = tile_for(request.scalar, {2 * config.size, 2 * config.size, 0});
    // One warp of the next size takes such a C whole, and reads each panel only once.
    const bool just_over = m > largest.m / 2 && m <= largest.m;
    if ((n > largest.n || just_over) && number + 1 < configs) continue;
    list(panel_kernel(number, config), largest, request, device, sink);
  }
}

DmmaInnerProductSpec::Costs::Costs(const Constants& from)
    : InnerProductCosts(from),
      copy(from("copy")),
      step(from("step")),
      product(from("product")),
      single(from("single")),
      complex(from("complex")),
      across(from("across")),
      config(config_factors<std::size(dmma_inner_configs)>(from)),
      instruction(from("instruction")) {}

double DmmaInnerProductSpec::nanoseconds(const Decomposition& plan, const Params& params,
                                         const Request& request, const Device& device,
                                         const Costs& costs) {
  const InnerProductWork work(plan, params, request, costs);
  const double side = dmma_inner_configs[params.config].size;
  const double parts = is_complex_kind(request.scalar) ? 2 : 1;
  const int widest = std::max(plan.tile.m, plan.tile.n);
  const double folds = widest > 4 ? 1 : widest > 2 ? 2 : 8.0 / widest;
  const double steps =
      work.length * parts / 8 / folds * rounds(plan.tile.m * parts, side) * rounds(work.cols, side);
  const double per_step = side / 16 * rounds(std::min(work.cols, side), 8);
  const double products =
      rounds(steps, plan.resources.threads / 32.0) * (costs.step + per_step * costs.product) *
      (parts > 1 ? costs.complex : 1) * (is_single_kind(request.scalar) ? costs.single : 1);
  const double copies = costs.copy * work.elements * (request.a_along_k ? 1 : costs.across);
  const double team =
      work.fixed + work.panels * (costs.panel + copies + products) * costs.config[params.config];
  const double instructions =
      work.down * work.across * plan.slices * work.panels * steps * per_step;
  return costs.waves.nanoseconds(
      plan, {team, work.memory, on_tensor_cores(instructions, costs.instruction, request, device)},
      request, device);
}

std::vector<Request> DmmaInnerProductSpec::examples(ScalarKind scalar) {
  std::vector<Request> examples;
  add_examples(examples, 1, 1, scalar);
  return with_narrow_examples(examples);
}

void DmmaSyrkSpec::candidates(const Request& request, const Device& device, const Costs& /*costs*/,
                              Sink<Params>& sink) {
  const auto& [m, n, k, batch] = request.shape;
  if (!request.upper_only || request.alternate || m <= 32 || m > syrk_sides[1]) return;
  const Index steps = syrk_steps(request);
  if (steps > most_teams) return;
  Decomposition plan{variants::inner_product,
                     {static_cast<int>(m), static_cast<int>(n), syrk_step}};
  plan.block = {plan.tile.m, plan.tile.n};
  plan.resources = syrk_resources;
  plan.adds_batch = true;
  const Index most_slices =
      std::clamp<Index>(request.most_workspace / slice_bytes(request), 1, device.multiprocessors);
  for (const Index slices : {Index{1}, std::min(most_slices, ceil_div(steps, 16))}) {
    plan.teams = slices;
    plan.slices = static_cast<int>(slices);
    plan.slice_k = static_cast<int>(std::min(ceil_div(k, slices), longest_slice));
    sink.offer(plan, {m > syrk_sides[0] ? 1 : 0});
  }
}

DmmaSyrkSpec::Costs::Costs(const Constants& from)
    : waves(from), start(from("start")), step(from("step")), memory_rate(from("memory_rate")) {}

double DmmaSyrkSpec::nanoseconds(const Decomposition& plan, const Params& params,
                                 const Request& request, const Device& device, const Costs& costs) {
  const double steps =
      rounds(real(syrk_steps(request)), plan.slices * (syrk_resources.threads / 32.0));
  const double bytes = real(request.shape.m) * real(request.shape.k) * bytes_of(request.scalar);
  const double team = costs.start + steps * costs.step * syrk_sides[params.config] / 64;
  return costs.waves.nanoseconds(plan, {team, bytes / costs.memory_rate}, request, device);
}

void DmmaSyrkSpec::explain(const Decomposition& plan, const Params& /*params*/,
                           const Shape& /*shape*/, Explanation& explanation) {
  explanation.reason = InnerProductSpec::reason(plan);
}

std::vector<Request> DmmaSyrkSpec::examples(ScalarKind scalar) {
  std::vector<Request> examples;
  for (const int side : syrk_sides) {
    examples.push_back({{side, side, 1, 1}, scalar});
    examples.back().upper_only = true;
  }
  return examples;
}

}  // namespace oblong::detail
