#include "kernels/half/spec.hpp"

#include <algorithm>
#include <iterator>

#include "kernels/common/planning/tiled_spec.hpp"

namespace oblong::detail {
namespace {

/// The copy engine's coordinates have 32 bits.
constexpr Index longest_side = Index{1} << 30;

/// Each carry rounds, and its remainder grows with the sum.
constexpr Index longest_carried_sum = 131072;

bool pays(const Request& request) {
  const auto& [m, n, k, batch] = request.shape;
  return !is_interleaved(request) && (batch > 1 ? m * n >= 1024 : m + n >= 24);
}

}  // namespace

void HalfSpec::candidates(const Request& request, const Device& device, const Costs& /*costs*/,
                          Sink<Params>& sink) {
  const auto& [m, n, k, batch] = request.shape;
  const bool exhaustive = sink.search().exhaustive;
  if (request.alternate || std::max({m, n, k, batch}) > longest_side ||
      !(exhaustive || pays(request)))
    return;
  for (int width = 0; width < static_cast<int>(std::size(half_tile_widths)); ++width) {
    Decomposition plan{variants::blocked, {half_tile_rows, half_tile_widths[width], half_box}};
    // With a short k the stores rule, and memory takes neighbours in a row fastest.
    plan.block = {plan.tile.m, plan.tile.n, k <= Index{2} * half_box ? 1 : 16};
    plan.resources = half_resources;
    const Index tiles = TileGrid(request.shape, plan.block).count;
    const Index most_slices = std::min(request.most_workspace / slice_bytes(request), k / half_box);
    Index tried = 0;
    for (const Index waves : {0, 1, 2}) {
      const Index wanted = exhaustive && waves == 1 ? 2 : waves * device.multiprocessors / tiles;
      const Index slices = std::max<Index>(std::min(wanted, most_slices), 1);
      if (slices == tried || tiles * slices > most_teams) continue;
      tried = slices;
      // A C of 16 bits would be rounded in each pass.
      const Index passes =
          is_16_bit(request.formats.c) ? 1 : ceil_div(k, slices * longest_carried_sum);
      split_k(plan, k, round_up(ceil_div(k, slices * passes), half_box), slices);
      plan.variant = plan.slices > 1 ? variants::large_k : variants::blocked;
      plan.teams = std::min<Index>(tiles * plan.slices, device.multiprocessors);
      sink.offer(plan, {width});
    }
  }
}

double HalfSpec::nanoseconds(const Decomposition& plan, const Params& /*params*/,
                             const Request& request, const Device& device, const Costs& /*costs*/) {
  // A multiprocessor's time for each line of a stage and each column of a tile that it stores, and
  // the reduction's launch and bytes per nanosecond.
  constexpr double line = 1.7;
  constexpr double column = 10;
  constexpr double launch = 2500;
  constexpr double rate = 2000;
  const double waves =
      rounds(real(TileGrid(request.shape, plan.block).count * plan.slices), device.multiprocessors);
  const double tile =
      rounds(plan.slice_k, half_box) * (plan.tile.m + plan.tile.n) * line + plan.tile.n * column;
  const double reduction =
      plan.slices > 1 ? launch + real(partials_bytes(plan, request)) / rate : 0;
  return real(plan.passes) * (waves * tile + reduction);
}

void HalfSpec::explain(const Decomposition& plan, const Params& /*params*/, const Shape& /*shape*/,
                       Explanation& explanation) {
  explanation.reason =
      std::string("the tensor cores take 16-bit inputs as they are") + and_split_k(plan);
}

// Long enough for both kinds of reduction.
std::vector<Request> HalfSpec::examples(ScalarKind scalar) {
  const Request request{{1, 1, Index{many_slices} * half_box, 1}, scalar};
  return {request.stored_as({Format::fp16, Format::fp16, Format::fp16}),
          request.stored_as({Format::bf16, Format::bf16, Format::bf16})};
}

}  // namespace oblong::detail
