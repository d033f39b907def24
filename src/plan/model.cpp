#include "plan/model.hpp"

#include <algorithm>
#include <cmath>

namespace oblong::detail {
namespace {

// An H100's, in bytes per nanosecond. Other devices are ranked by their arithmetic.
constexpr double memory_rate = 3220;
constexpr double workspace_rate = 1530;  // written and read back, mostly in the cache
constexpr double load_rate = 41.9;       // of one multiprocessor
constexpr double store_rate = 64;        // likewise

constexpr double scattered_element = 2.19;  // in nanoseconds of one multiprocessor

double closely_overlapped(double x, double y) { return std::sqrt(overlapped(x * x, y * y)); }

}  // namespace

double adding_nanoseconds(const Plan& plan, double launch, const Request& request) {
  const double bytes = output_elements(request) * bytes_of(request.scalar);
  return plan.slices == 1 ? 0 : launch + plan.slices * bytes / workspace_rate;
}

double scatter_nanoseconds(const Request& request, const Device& device) {
  const auto& [m, n, k, batch] = request.shape;
  const double elements = (request.a_along_batch ? real(m) * real(k) : 0) +
                          (request.b_along_batch ? real(n) * real(k) : 0) +
                          (request.c_along_batch ? real(m) * real(n) : 0);
  return real(batch) * elements * scattered_element / device.multiprocessors;
}

double modelled_nanoseconds(const Plan& plan, const Kernel& kernel, const Request& request,
                            const Device& device) {
  const auto& [m, n, k, batch] = request.shape;
  const Costs& costs = kernel.costs;
  const double bytes = bytes_of(request.scalar);
  const Index down = ceil_div(m, plan.tile.m);
  const Index across = blocks_across(n, plan.tile.n, plan.seam);
  const double rows = real(m) / real(down);
  const double cols = real(n) / real(across);

  // What one tile asks of its multiprocessor. A panel is loaded only once.
  const double steps = real(ceil_div(plan.slice_k, costs.step_k));
  const double lines = rows + (plan.variant == Variant::small_k ? 0 : cols);
  const double loading = lines * std::min(costs.step_k, plan.slice_k) * bytes / load_rate;
  const double storing = rows * cols * bytes / store_rate *
                         (request.c_aligned ? 1 : costs.unaligned[plan.swapped ? 1 : 0]);
  const double step = costs.step[request.a_along_k ? 1 : 0][request.b_along_k ? 1 : 0];
  const double tile = steps * overlapped(step, loading) + costs.tile + storing;

  // Teams that share a multiprocessor hide each other's waiting.
  const double alone =
      plan.tiles_per_panel * overlapped(tile * costs.alone, steps * costs.latency) + costs.start;
  const auto wave = [&](Index teams) {
    return teams < 2 ? real(teams) * alone
                     : closely_overlapped(real(teams * plan.tiles_per_panel) * tile, alone);
  };
  const Index each = ceil_div(ceil_div(down, plan.tiles_per_panel) * across * batch * plan.slices,
                              device.multiprocessors);
  const int together = resident_teams(kernel.needs, device.limits);
  const double waves = real(each / together) * wave(together) + wave(each % together);

  const double memory = (input_elements(request) / real(plan.passes) + output_elements(request)) *
                        bytes / memory_rate;
  const double adding = adding_nanoseconds(plan, costs.adding, request);
  return real(plan.passes) *
             (overlapped(waves * (each > together ? costs.later_waves : 1), memory) + adding) +
         scatter_nanoseconds(request, device);
}

}  // namespace oblong::detail
