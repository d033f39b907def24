// The time of a tiled kernel: waves of teams, overlapped with the traffic to memory.
#include <algorithm>
#include <cmath>

#include "kernels/common/planning/tiled_spec.hpp"

namespace oblong::detail {

double tiled_nanoseconds(const Decomposition& plan, const TileCosts& costs, const Request& request,
                         const Device& device) {
  const double bytes = bytes_of(request.scalar);
  const TileGrid grid(request.shape, plan.block);
  const int tiles_per_team = plan.block.m / plan.tile.m;
  const double rows = real(request.shape.m) / real(ceil_div(request.shape.m, plan.tile.m));
  const double cols = real(request.shape.n) / real(grid.across);

  // What one tile asks of its multiprocessor. A panel is loaded only once.
  const double steps = real(ceil_div(plan.slice_k, costs.step_k));
  const double lines =
      rows * bytes_of_a(request) / bytes + (plan.variant == variants::small_k ? 0 : cols);
  const double loading = lines * std::min(costs.step_k, plan.slice_k) * bytes / costs.rates.load;
  const double storing =
      rows * cols * bytes / costs.rates.store * (request.c_aligned ? 1 : costs.unaligned);
  const double tile = steps * overlapped(costs.step, loading) + costs.tile + storing;

  // Teams that share a multiprocessor hide each other's waiting.
  const double alone =
      tiles_per_team * overlapped(tile * costs.alone, steps * costs.latency) + costs.start;
  const auto wave = [&](Index teams) {
    return teams < 2 ? real(teams) * alone
                     : closely_overlapped(real(teams * tiles_per_team) * tile, alone);
  };
  const Index each = ceil_div(grid.count * plan.slices, device.multiprocessors);
  const int together = resident_teams(plan.resources, device.limits);
  const double waves = real(each / together) * wave(together) + wave(each % together);

  const double memory = (input_elements(request) / real(plan.passes) + output_elements(request)) *
                        bytes / costs.rates.memory;
  return real(plan.passes) *
             (overlapped(waves * (each > together ? costs.later_waves : 1), memory) +
              costs.overhead.reduction(plan, request)) +
         costs.overhead.scatter(request, device);
}

}  // namespace oblong::detail
