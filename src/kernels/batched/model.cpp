// The model of the small-batch variant. Its time is the longest of four: issuing instructions,
// waiting for loads, the second-level cache, and memory.
#include <algorithm>

#include "kernels/batched/spec.hpp"
#include "kernels/common/planning/cost_model.hpp"

namespace oblong::detail {

BatchedSpec::Costs::Costs(const Constants& from)
    : memory_rate(from("memory_rate")),
      cache_rate(from("cache_rate")),
      per_team(from("per_team")),
      per_chunk(from("per_chunk")),
      per_copy(from("per_copy")),
      per_sum(from("per_sum")),
      per_multiply_add(from("per_multiply_add")),
      per_read(from("per_read")),
      issue(from("issue")),
      wait(from("wait")),
      start(from("start")),
      first_load(from("first_load")),
      later_load(from("later_load")),
      third_stage(from("third_stage")),
      aligned_segment(from("aligned_segment")),
      unaligned_segment(from("unaligned_segment")),
      memory_segment(from("memory_segment")),
      shared_sectors(from("shared_sectors")),
      no_l1_cache(from("no_l1_cache")),
      config(config_factors<std::size(batch_configs)>(from)) {}

double BatchedSpec::nanoseconds(const Decomposition& plan, const Params& params,
                                const Request& request, const Device& device, const Costs& costs) {
  const BatchConfig& team = batch_configs[params.config];
  const double m = real(request.shape.m);
  const double n = real(request.shape.n);
  const double k = real(request.shape.k);
  const double bytes = bytes_of(request.scalar);
  const bool complex = is_complex_kind(request.scalar);
  const double rows = m / rounds(m, plan.tile.m);
  const double cols = n / rounds(n, plan.tile.n);
  const double chunks = rounds(k, plan.tile.k);
  const double squares =
      params.matrices * rounds(plan.tile.m, team.rows) * rounds(plan.tile.n, team.cols);
  const double loaded = k * (rows * (request.a_shared ? 1 : params.matrices) +
                             cols * (request.b_shared ? 1 : params.matrices));
  const double stored = params.matrices * rows * cols;
  const double sums = team.rows * team.cols;
  const double multiply_adds = sums * (complex ? 4 : 1);
  const double teams = real(plan.teams) / device.multiprocessors;
  if (is_cpu(device))
    return std::ceil(teams) * (300 + loaded + stored + squares * k * multiply_adds / 2);

  const bool interleaved = is_interleaved(request);
  const double per_access = interleaved && !request.c_aligned ? 1 : 16 / bytes;
  const double moving = costs.per_team + chunks * costs.per_chunk +
                        costs.per_copy * (loaded + stored) / per_access / team.threads;
  const double summing =
      costs.per_sum * sums +
      k * (costs.per_multiply_add * multiply_adds * (is_single_kind(request.scalar) ? 0.5 : 1) +
           costs.per_read * (team.rows + team.cols));
  const double issuing =
      teams * costs.issue * (team.threads / 32.0 * moving + rounds(squares, 32) * summing);
  const double loads =
      1 + (chunks - 1) * costs.later_load * (params.stages > 2 ? costs.third_stage : 1);
  const int occupancy = resident_teams(plan.resources, device.limits);
  const double waiting = std::max(1.0, teams / occupancy) *
                         (costs.start + costs.first_load * loads + costs.wait * (moving + summing));

  const double segments = interleaved  ? 1 / (params.matrices * bytes)  // per byte
                          : chunks > 1 ? 1 / (plan.tile.k * bytes)
                                       : 0;
  const double per_load =
      1 + segments *
              (interleaved && request.c_aligned ? costs.aligned_segment : costs.unaligned_segment);
  const double cache = real(plan.teams) * (loaded * per_load + stored) * bytes / costs.cache_rate;
  const double per_store = 1 + (interleaved ? segments * (request.c_aligned ? costs.memory_segment
                                                                            : costs.shared_sectors)
                                            : 0);
  const double memory = (input_elements(request) * (1 + segments * costs.memory_segment) +
                         output_elements(request) * per_store) *
                        bytes / costs.memory_rate;
  const bool loses_l1 = interleaved && !request.c_aligned && occupancy > 4;
  return overlapped(overlapped(issuing, waiting) * costs.config[params.config],
                    overlapped(cache, memory)) *
         (loses_l1 ? costs.no_l1_cache : 1);
}

}  // namespace oblong::detail
