#include "kernels/common/planning/panel_plans.hpp"

#include <algorithm>

#include "problem/even_size.hpp"

namespace oblong::detail {
namespace {

// The teams of a group take neighbouring panels round-robin, and only a few each. They run
// together, and so write the sectors that their panels share at about one time.
constexpr int largest_team_group = 64;

}  // namespace

int even_width(Index extent, int widest) { return static_cast<int>(even_size(extent, widest, 8)); }

void list_k_splits(Decomposition plan, const Request& request, const Device& device, int most_waves,
                   const std::function<void(const Decomposition&)>& offer) {
  const Index k = request.shape.k;
  const Index tiles = TileGrid(request.shape, plan.block).count;
  const Index wave = Index{resident_teams(plan.resources, device.limits)} * device.multiprocessors;
  const Index most_slices =
      std::clamp<Index>(request.most_workspace / slice_bytes(request), 1, ceil_div(k, 16));
  Index tried = 0;
  for (const Index teams : {Index{0}, wave * 3 / 4, wave, 2 * wave, most_waves * wave}) {
    const Index wanted = std::clamp<Index>(teams / tiles, 1, most_slices);
    if (wanted == tried) continue;
    tried = wanted;
    split_k(plan, k, std::min(round_up(ceil_div(k, wanted), 16), longest_slice), wanted);
    plan.teams = tiles * plan.slices;
    offer(plan);
  }
}

void UpdateSpec::explain(const Decomposition& /*plan*/, const Params& /*params*/,
                         const Shape& /*shape*/, Explanation& explanation) {
  explanation.reason = update_reason;
}

void UpdateSpec::list(const PanelKernel& kernel, int widest, const Request& request,
                      Sink<Params>& sink) {
  const auto& [m, n, k, batch] = request.shape;
  if (m < 16 && m < n && !has_narrow_a(request)) return;
  const PanelFormat& format = kernel.format;
  const auto depth = static_cast<int>(k);
  const int width = even_width(n, widest);
  const int cells = format.bytes / bytes_of(request.scalar) - resident_cells(format, depth, width);
  const int length =
      even_width(m, panel_length(format, cells, depth, width, has_narrow_a(request)));
  Decomposition plan{variants::update,
                     {static_cast<int>(round_up(length, format.for_mma ? 16 : 8)), width, depth}};
  plan.slice_k = depth;
  plan.resources = kernel.resources;
  const Index panels = ceil_div(m, plan.tile.m);
  for (int each = 1; each <= 8 && each < 2 * panels; each *= 2) {
    // Where C runs across the panels, it is the teams side by side that share sectors.
    const Index members = ceil_div(panels, each);
    const Index groups = ceil_div(members, request.c_down || width == n ? largest_team_group : 1);
    const auto team_group = static_cast<int>(ceil_div(members, groups));
    plan.block = {team_group * each * plan.tile.m, width};
    plan.teams = TileGrid(request.shape, plan.block).count * team_group;
    sink.offer(plan, {kernel.config, each, team_group});
  }
}

std::string InnerProductSpec::reason(const Decomposition& plan) {
  return std::string("C is thin, so its sums stay in registers while A and B stream") +
         and_split_k(plan);
}

void InnerProductSpec::explain(const Decomposition& plan, const Params& /*params*/,
                               const Shape& /*shape*/, Explanation& explanation) {
  explanation.reason = reason(plan);
}

void InnerProductSpec::list(const PanelKernel& kernel, const Tile& largest, const Request& request,
                            const Device& device, Sink<Params>& sink) {
  const auto& [m, n, k, batch] = request.shape;
  const bool segmented = request.segments > 1;
  if (segmented ? request.alternate : !is_tall(request) && !has_narrow_a(request)) return;
  // With segments, each tile must be on the diagonal or wholly off it.
  Decomposition plan{
      variants::inner_product,
      {even_width(m, largest.m), even_width(n, segmented ? largest.m : largest.n), 0}};
  const Params params{kernel.config, (segmented ? request.upper_only : request.one_input) &&
                                         plan.tile.m == m && plan.tile.n == n};
  plan.tile.k =
      panel_length(kernel.format, kernel.format.bytes / bytes_of(request.scalar), plan.tile.m,
                   params.one_input ? 0 : plan.tile.n, has_narrow_a(request));
  plan.block = {plan.tile.m, plan.tile.n, square_swizzle};
  plan.resources = kernel.resources;
  plan.adds_batch = segmented;
  list_k_splits(plan, request, device, 2,
                [&](const Decomposition& split) { sink.offer(split, params); });
}

void InnerProductSpec::add_examples(std::vector<Request>& examples, Index m, Index n,
                                    ScalarKind scalar) {
  for (const Index segments : {1, 2}) {
    examples.push_back({{m, n, segments, 1}, scalar});
    examples.back().segments = segments;
  }
}

}  // namespace oblong::detail
