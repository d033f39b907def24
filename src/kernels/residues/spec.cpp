#include "kernels/residues/spec.hpp"

#include <algorithm>

#include "plan/counted.hpp"
#include "problem/even_size.hpp"

namespace oblong::detail {
namespace {

// The kernels number a panel's threads and tiles in 32 bits.
constexpr Index longest_panel_side = 1 << 16;
// With less, a pass spends more on C's planes than it saves.
constexpr Index shortest_pass = 1024;

// The widest panel of so many rows that the budget holds, or 0.
Index widest_panel(Index rows, Index k, const Request& request) {
  Index fits = 0;
  Index too_wide = ceil_div(std::min(request.shape.n, longest_panel_side), residue_tile.n) + 1;
  while (too_wide - fits > 1) {
    const Index across = (fits + too_wide) / 2;
    const ResidueWorkspace workspace({rows, across * residue_tile.n}, k, request.scalar);
    (workspace.bytes <= request.budget ? fits : too_wide) = across;
  }
  return fits * residue_tile.n;
}

// Returns whether one panel was as large as any may be.
bool list_panels(Decomposition plan, const Request& request, const Device& device,
                 Sink<ResiduesSpec::Params>& sink) {
  const Shape& shape = request.shape;
  const Index fewest = ceil_div(shape.m, longest_panel_side);
  for (Index parts = fewest;; parts += ceil_div(parts, 3)) {
    const Index rows = round_up(ceil_div(shape.m, parts), residue_tile.m);
    const Index widest = widest_panel(rows, plan.slice_k, request);
    if (widest > 0) {
      const ResiduePanel panel{rows, even_side(shape.n, widest, residue_tile.n)};
      plan.kernel_workspace_bytes = ResidueWorkspace(panel, plan.slice_k, request.scalar).bytes;
      plan.teams = std::min<Index>(TileGrid({panel.rows, panel.cols, 0, 1}, plan.block).count *
                                       residue_planes(is_complex_kind(request.scalar)),
                                   device.multiprocessors);
      sink.offer(plan, {panel, device.multiprocessors});
    }
    if (widest >= std::min(shape.n, longest_panel_side)) return parts == fewest;
    if (rows == residue_tile.m) return false;
  }
}

}  // namespace

ResiduesSpec::Costs::Costs(const Constants& from)
    : chunk(from("chunk")),
      tile(from("tile")),
      pack_rate(from("pack_rate")),
      rebuild_rate(from("rebuild_rate")),
      pack_launches(from("pack_launches")),
      panel_launches(from("panel_launches")) {}

void ResiduesSpec::candidates(const Request& request, const Device& device, const Costs& /*costs*/,
                              Sink<Params>& sink) {
  if (request.budget == 0 || request.exact_inputs || request.alternate ||
      resident_teams(deep_dmma_resources, device.limits) == 0)
    return;
  const Index k = request.shape.k;
  // Teams that run together take a band of 16 rows of tiles, which is as high as it is wide.
  Decomposition plan{
      variants::blocked, residue_tile, {residue_tile.m, residue_tile.n, 16}, 0, residue_resources};
  // More passes leave room for larger panels.
  for (Index passes = ceil_div(k, longest_accumulation);; passes += ceil_div(passes, 2)) {
    split_k(plan, k, round_up(ceil_div(k, passes), residue_tile.k), 1);
    if (list_panels(plan, request, device, sink) || plan.slice_k <= shortest_pass) return;
  }
}

double ResiduesSpec::nanoseconds(const Decomposition& plan, const Params& params,
                                 const Request& request, const Device& device, const Costs& costs) {
  const Shape& shape = request.shape;
  const double bytes = bytes_of(request.scalar);
  const double planes = residue_planes(is_complex_kind(request.scalar));
  const double down = real(ceil_div(shape.m, params.panel.rows));
  const double across = real(ceil_div(shape.n, params.panel.cols));
  const double depth = real(round_up(ceil_div(shape.k, plan.passes), plan.tile.k));
  const double rows = real(round_up(shape.m, plan.tile.m)) / down;
  const double cols = real(round_up(shape.n, plan.tile.n)) / across;

  // An operand is read twice, for its norms and for its planes. A complex team packs twice the
  // planes from twice the bytes, and a small operand waits for that.
  const auto pack = [&](double lines) {
    return costs.pack_launches * (is_complex_kind(request.scalar) ? 4 : 1) +
           lines * depth * (2 * bytes + planes) / costs.pack_rate;
  };
  const double jobs = planes * rows * cols / (plan.tile.m * plan.tile.n);
  const double panel =
      costs.panel_launches +
      rounds(jobs, device.multiprocessors) * (depth / plan.tile.k * costs.chunk + costs.tile) +
      rows * cols * (bytes + planes) / costs.rebuild_rate;
  return real(shape.batch * plan.passes) *
         (down * pack(rows) + (across > 1 ? down * across : 1) * pack(cols) +
          down * across * panel);
}

void ResiduesSpec::explain(const Decomposition& /*plan*/, const Params& params, const Shape& shape,
                           Explanation& explanation) {
  const Index panels = ceil_div(shape.m, params.panel.rows) * ceil_div(shape.n, params.panel.cols);
  explanation.reason = "the budget holds the residues of " + counted(panels, "panel", "panels") +
                       ", so INT8 products take the place of FP64 where the guard allows";
}

std::vector<Request> ResiduesSpec::examples(ScalarKind scalar) {
  Request request{{1, 1, 1, 1}, scalar};
  request.budget = most_workspace_bytes;
  return {request};
}

}  // namespace oblong::detail
