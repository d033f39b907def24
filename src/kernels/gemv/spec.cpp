#include "kernels/gemv/spec.hpp"

#include <algorithm>

#include "kernels/common/planning/panel_plans.hpp"

namespace oblong::detail {

void GemvSpec::candidates(const Request& request, const Device& device, const Costs& /*costs*/,
                          Sink<Params>& sink) {
  const auto& [m, n, k, batch] = request.shape;
  // With more vectors, the matrix would be read once for each pair of them.
  if (!is_tall(request) || (n > 2 && !sink.search().exhaustive)) return;
  const int vectors = n > 1 ? 2 : 1;
  // So many threads read neighbours in memory.
  for (const int together : {16, 32, 64}) {
    const Params params{request.a_along_k ? together : gemv_threads / together};
    Decomposition plan{variant,
                       {even_width(m, gemv_threads / params.k_partitions * gemv_rows), vectors,
                        params.k_partitions * gemv_depth(bytes_of(request.scalar))}};
    plan.block = {plan.tile.m, plan.tile.n};
    plan.resources = gemv_resources(vectors, request.scalar);
    list_k_splits(plan, request, device, 8,
                  [&](const Decomposition& split) { sink.offer(split, params); });
  }
}

GemvSpec::Costs::Costs(const Constants& from)
    : waves(from),
      start(from("start")),
      finish(from("finish")),
      round(from("round")),
      vector(from("vector")),
      memory_rate(from("memory_rate")),
      load_rate(from("load_rate")),
      segment_bytes(from("segment_bytes")) {}

double GemvSpec::nanoseconds(const Decomposition& plan, const Params& params,
                             const Request& request, const Device& device, const Costs& costs) {
  const double bytes = bytes_of(request.scalar);
  const TileGrid grid(request.shape, plan.block);
  const double rows = real(request.shape.m) / real(grid.down);
  const double sums = plan.tile.n * (is_complex_kind(request.scalar) ? 2 : 1);
  const double segment =
      bytes * (request.a_along_k ? std::min(params.k_partitions, plan.slice_k) : rows);
  const double memory =
      (real(grid.across) * input_elements(request) / real(plan.passes) + output_elements(request)) *
      bytes / costs.memory_rate * (1 + costs.segment_bytes / segment);
  const double loading = rounds(real(plan.teams), device.multiprocessors) * rows * plan.slice_k *
                         bytes / costs.load_rate;
  const double team = costs.start + costs.finish * params.k_partitions * plan.tile.n +
                      rounds(plan.slice_k, plan.tile.k) * (costs.round + costs.vector * sums);
  return costs.waves.nanoseconds(plan, {team, overlapped(memory, loading)}, request, device);
}

void GemvSpec::explain(const Decomposition& plan, const Params& /*params*/, const Shape& /*shape*/,
                       Explanation& explanation) {
  explanation.reason =
      std::string("C is one or two vectors, so the matrix streams straight into registers") +
      and_split_k(plan);
}

}  // namespace oblong::detail
