// The model of the small-batch variant. Its time is the longest of four: issuing instructions,
// waiting for loads, the second-level cache, and memory.
#include <algorithm>

#include "plan/model.hpp"

namespace oblong::detail {
namespace {

// A fit to the times of all plans on an H100; see docs/design.md. Times are in nanoseconds, and
// rates in bytes per nanosecond.
constexpr double memory_rate = 2960;
constexpr double cache_rate = 8350;
// Of a thread, in instructions.
constexpr double per_team = 702;
constexpr double per_chunk = 241;
constexpr double per_copy = 8.41;
constexpr double per_sum = 4.19;
constexpr double per_multiply_add = 1.37;
constexpr double per_read = 2.18;
// The time of an instruction: that a warp takes from its multiprocessor, and that it waits.
constexpr double issue = 0.167;
constexpr double wait = 1.78;
constexpr double start = 670;
constexpr double first_load = 1320;
// The share of that for each later chunk, and the share of this that a third stage leaves.
constexpr double later_load = 1.37;
constexpr double third_stage = 0.495;
// Each run of neighbours costs so many bytes more: in the cache, if it starts a sector and if not;
// in memory; and in memory if two teams write its outer sectors.
constexpr double aligned_run = 6.94;
constexpr double unaligned_run = 17.5;
constexpr double memory_run = 20.2;
constexpr double shared_sectors = 148;
// Narrow copies pass through the first-level cache, which a fifth team's scratch takes away.
constexpr double crowding = 1.1;

}  // namespace

double modelled_nanoseconds(const Plan& plan, const BatchTeam& team, const Request& request,
                            const Device& device) {
  const double m = real(request.shape.m);
  const double n = real(request.shape.n);
  const double k = real(request.shape.k);
  const double bytes = bytes_of(request.scalar);
  const bool complex = is_complex_kind(request.scalar);
  const double rows = m / turns(m, plan.tile.m);
  const double cols = n / turns(n, plan.tile.n);
  const double chunks = turns(k, plan.tile.k);
  const double squares =
      plan.matrices * turns(plan.tile.m, team.rows) * turns(plan.tile.n, team.cols);
  const double loaded = k * (rows * (request.a_shared ? 1 : plan.matrices) +
                             cols * (request.b_shared ? 1 : plan.matrices));
  const double stored = plan.matrices * rows * cols;
  const double sums = team.rows * team.cols;
  const double multiply_adds = sums * (complex ? 4 : 1);
  const double teams = real(plan.teams) / device.multiprocessors;
  if (plan.engine == Engine::host_fma)
    return std::ceil(teams) * (300 + loaded + stored + squares * k * multiply_adds / 2);

  const bool interleaved = is_interleaved(request);
  const double per_piece = interleaved && !request.c_aligned ? 1 : 16 / bytes;
  const double moving =
      per_team + chunks * per_chunk + per_copy * (loaded + stored) / per_piece / team.threads;
  const double summing = per_sum * sums + k * (per_multiply_add * multiply_adds *
                                                   (is_single_kind(request.scalar) ? 0.5 : 1) +
                                               per_read * (team.rows + team.cols));
  const double issuing =
      teams * issue * (team.threads / 32.0 * moving + turns(squares, 32) * summing);
  const double loads = 1 + (chunks - 1) * later_load * (plan.stages > 2 ? third_stage : 1);
  const int occupancy = resident_teams(plan.needs, device.limits);
  const double waiting =
      std::max(1.0, teams / occupancy) * (start + first_load * loads + wait * (moving + summing));

  const double runs = interleaved  ? 1 / (plan.matrices * bytes)  // per byte
                      : chunks > 1 ? 1 / (plan.tile.k * bytes)
                                   : 0;
  const double per_load =
      1 + runs * (interleaved && request.c_aligned ? aligned_run : unaligned_run);
  const double cache = plan.teams * (loaded * per_load + stored) * bytes / cache_rate;
  const double per_store =
      1 + (interleaved ? runs * (request.c_aligned ? memory_run : shared_sectors) : 0);
  const double memory =
      (input_elements(request) * (1 + runs * memory_run) + output_elements(request) * per_store) *
      bytes / memory_rate;
  const bool crowded = interleaved && !request.c_aligned && occupancy > 4;
  return overlapped(overlapped(issuing, waiting), overlapped(cache, memory)) *
         (crowded ? crowding : 1);
}

}  // namespace oblong::detail
