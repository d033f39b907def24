// The generic kernels are chosen by rule, since their scalars' costs are unknown.
#include <algorithm>
#include <cmath>

#include "plan/plan.hpp"

namespace oblong::detail {
namespace {

// The threads that share a dot product: a power of two.
int k_partitions(const Request& request) {
  const auto& [m, n, k, batch] = request.shape;
  const bool along_k = m >= n ? request.a_along_k : request.b_along_k;
  int threads = 1;
  while (threads < generic_threads && threads <= k / 16 &&
         (along_k || m * n * 2 * threads <= generic_threads))
    threads *= 2;
  return threads;
}

}  // namespace

Plan make_generic_plan(const Request& request, Index sum_bytes, const Device& device) {
  if (is_empty(request.shape)) return {};
  Plan plan{{variants::generic}, "generic", {}, GenericWay::squares};
  if (sum_bytes == 0) return plan;
  const auto& [m, n, k, batch] = request.shape;
  const bool host = is_cpu(device);
  GenericWay way = GenericWay::squares;
  // Of squares, tiles or groups of dot products, and how many keep a multiprocessor busy.
  Index items = ceil_div(m, generic_side) * ceil_div(n, generic_side);
  Index busy = host ? 1 : 512;
  // A team for each matrix would mostly idle, or fetch its elements one by one.
  const bool thread_per_matrix =
      batch > 1 && (is_interleaved(request) || (m * n < 1024 && k < 256));
  if (!host && sum_bytes <= widest_team_sum && !thread_per_matrix && request.segments == 1) {
    if (std::min(m, n) <= 2 || m * n <= 32) {
      way = GenericWay::dots;
      plan.tile = {1, 1, k_partitions(request)};
      items = ceil_div(m * n, generic_threads / plan.tile.k);
      busy = 8;
    } else if (k >= 32) {
      way = GenericWay::tiles;
      plan.tile = {generic_tile, generic_tile, 0};
      items = ceil_div(m, generic_tile) * ceil_div(n, generic_tile);
      busy = 2;
    }
  }

  // Enough work for the device, yet few enough slices for one thread to add.
  const Index slice_bytes = batch * m * n * sum_bytes;
  const Index few = way == GenericWay::squares
                        ? static_cast<Index>(4 * std::sqrt(static_cast<double>(k)))
                        : Index{4} * device.multiprocessors;
  const Index least_k = host ? 1024 : Index{64} * std::max(1, plan.tile.k / 8);
  const Index slices = std::min({busy * device.multiprocessors / (items * batch), k / least_k, few,
                                 request.most_workspace / slice_bytes});
  if (slices > 1) {
    plan.slices = static_cast<int>(slices);
    plan.workspace_bytes = slices * slice_bytes;
  }
  if (way == GenericWay::squares || items * batch > most_teams) return plan;
  plan.choice = way;
  plan.teams = static_cast<int>(items * plan.slices);
  return plan;
}

}  // namespace oblong::detail
