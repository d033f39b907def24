#include <algorithm>

#include "kernels/common/planning/panel_plans.hpp"
#include "kernels/gemv/spec.hpp"
#include "problem/even_size.hpp"

namespace oblong::detail {
namespace {

// The plans of one config: a few grids of threads, each with a few splits of k.
class Candidates {
 public:
  Candidates(int config, const Request& request, const Device& device, Sink<GemvSpec::Params>& sink)
      : number_(config),
        config_(gemv_config(config, request.scalar, has_narrow_a(request))),
        resources_(gemv_resources(config_, request.scalar)),
        wave_(Index{std::max(1, resident_teams(resources_, device.limits))} *
              device.multiprocessors),
        request_(request),
        device_(device),
        sink_(sink) {}

  void list() {
    const auto& [m, n, k, batch] = request_.shape;
    const int threads = config_.threads;
    if (!config_.partitions_k) {
      // Its sums are not added in blocks.
      if (k <= 16) offer(threads);
      return;
    }
    if (request_.a_along_k) {
      // Short rows are loaded whole in a round or a few, and long ones by whole warps.
      for (const Index rounds : {1, 2, 4}) {
        const Index partitions = ceil_div(k, rounds * config_.depth);
        if (partitions <= threads) offer_partitions(partitions);
      }
      for (Index partitions = 32; partitions <= threads && partitions * config_.depth < k;
           partitions *= 2)
        offer_partitions(partitions);
      return;
    }
    // Neighbouring lanes read neighbours in memory, at least a sector of them.
    const int unit = sector_bytes / bytes_of_a(request_);
    for (int lanes = unit; lanes <= threads; lanes *= 2) offer(lanes);
    // As many tiles as fill the multiprocessors evenly.
    for (const Index teams : {Index{device_.multiprocessors}, wave_}) {
      const Index lanes = round_up(ceil_div(m * batch, teams * config_.rows), unit);
      if (lanes <= threads) offer(lanes);
    }
  }

 private:
  void offer_partitions(Index partitions) { offer(config_.threads / partitions); }

  void offer(Index most_lanes) {
    const auto& [m, n, k, batch] = request_.shape;
    const Index most_rows = most_lanes * config_.rows;
    const Index unit = request_.a_along_k ? 1 : sector_bytes / bytes_of_a(request_);
    const auto rows = static_cast<int>(std::min(most_rows, even_size(m, most_rows, unit)));
    const auto lanes = static_cast<int>(ceil_div(rows, config_.rows));
    if (std::find(tried_.begin(), tried_.end(), lanes) != tried_.end()) return;
    tried_.push_back(lanes);
    const auto partitions =
        static_cast<int>(config_.partitions_k ? std::min<Index>(config_.threads / lanes, k) : 1);

    // So few lanes would otherwise ask for each cache line in several parts.
    const bool adjacent_rows =
        !request_.a_along_k && partitions > 1 && lanes * bytes_of_a(request_) < gpu_line_bytes;

    Decomposition plan{GemvSpec::variant, {rows, config_.vectors, partitions * config_.depth}};
    plan.block = {rows, config_.vectors};
    plan.resources = resources_;
    const Index tiles = TileGrid(request_.shape, plan.block).count;
    const Index most_slices =
        std::clamp<Index>(request_.most_workspace / slice_bytes(request_), 1,
                          config_.partitions_k ? ceil_div(k, plan.tile.k) : 1);
    Index last = 0;
    for (const Index waves : {0, 1, 2, 4, 8, 16}) {
      const Index slices = std::clamp<Index>(waves * wave_ / tiles, 1, most_slices);
      if (slices == last) continue;
      last = slices;
      split_k(plan, k, std::min(ceil_div(k, slices), longest_slice), slices);
      plan.teams = tiles * plan.slices;
      sink_.offer(plan, {number_, lanes, partitions, adjacent_rows});
    }
  }

  int number_;
  GemvConfig config_;
  Resources resources_;
  Index wave_;
  const Request& request_;
  const Device& device_;
  Sink<GemvSpec::Params>& sink_;
  std::vector<int> tried_;
};

}  // namespace

void GemvSpec::candidates(const Request& request, const Device& device, const Costs& /*costs*/,
                          Sink<Params>& sink) {
  if (!is_tall(request) && !has_narrow_a(request)) return;
  for (int config = 0; config < gemv_configs; ++config) {
    // With more vectors than its own, a config would read the matrix several times.
    if (sink.search().exhaustive || gemv_config(config, request.scalar).vectors == request.shape.n)
      Candidates(config, request, device, sink).list();
  }
}

void GemvSpec::explain(const Decomposition& plan, const Params& /*params*/, const Shape& /*shape*/,
                       Explanation& explanation) {
  explanation.reason =
      std::string("C is one or two vectors, so the matrix streams straight into registers") +
      and_split_k(plan);
}

}  // namespace oblong::detail
