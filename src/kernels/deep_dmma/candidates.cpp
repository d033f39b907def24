#include <algorithm>

#include "kernels/deep_dmma/spec.hpp"
#include "plan/counted.hpp"
#include "problem/even_size.hpp"

namespace oblong::detail {
namespace {

constexpr WarpGrid warp_grids[] = {{1, 2, 4}, {1, 4, 2}, {1, 1, 8}, {1, 8, 1}, {2, 2, 2},
                                   {2, 1, 4}, {2, 4, 1}, {4, 1, 2}, {4, 2, 1}, {8, 1, 1}};
constexpr int deepest_stage = 128;
// The slices of split-K are cut to fill each number of waves up to this.
constexpr Index most_split_waves = 3;
// One thread adds all slices of an element of the tail.
constexpr Index most_tail_slices = 16;
// Starting and storing a job takes about as long as so many values of k.
constexpr Index job_overhead_k = 40;

class Lister {
 public:
  Lister(const Request& request, const Device& device, const DeepDmmaSpec::Costs& costs,
         Sink<DeepDmmaSpec::Params>& sink)
      : request_(request),
        shape_(request.shape),
        fragment_(dmma_fragment(request.scalar)),
        device_(device),
        multiprocessors_(device.multiprocessors),
        costs_(costs),
        sink_(sink) {}

  void list(const WarpGrid& warps) const {
    if (warps.matrices > shape_.batch) return;
    const Sides widths = sides(shape_.n, warps.across, fragment_.n);
    for (const int m : sides(shape_.m, warps.down, fragment_.m)) {
      for (const int n : widths) {
        if (m == 0 || n == 0 || (warps.matrices > 1 && (m < shape_.m || n < shape_.n))) continue;
        const double least = least_deep_nanoseconds({m, n, 0}, warps, request_, device_, costs_);
        if (can_win(least)) list_depths({m, n, 0}, warps, least);
      }
    }
  }

 private:
  using Sides = std::array<int, most_warp_fragments>;

  [[nodiscard]] bool can_win(double nanoseconds) const {
    return nanoseconds < sink_.search().to_beat;
  }

  // From the most fragments that a warp may have to the fewest, with 0 for a side that repeats.
  static Sides sides(Index extent, int warps, int unit) {
    Sides all{};
    for (int i = 0, last = 0; i < most_warp_fragments; ++i) {
      const auto side =
          static_cast<int>(even_side(extent, Index{most_warp_fragments - i} * warps * unit, unit));
      all[i] = side == last ? 0 : side;
      last = side;
    }
    return all;
  }

  // The deepest chunk of which the ring holds four, and one twice as deep.
  void list_depths(Tile tile, const WarpGrid& warps, double least) const {
    const auto stages = [&](int depth) {
      return RingLayout(request_, {tile.m, tile.n, depth}, warps.matrices).stages;
    };
    int depth = fragment_.k;
    while (depth < deepest_stage / 2 && stages(2 * depth) >= 4) depth *= 2;
    for (const int each : {depth, 2 * depth}) {
      if (each > depth && (depth >= shape_.k || stages(each) < 2)) return;
      tile.k = static_cast<int>(std::min<Index>(each, round_up(shape_.k, fragment_.k)));
      list(tile, warps, least);
    }
  }

  void list(const Tile& tile, const WarpGrid& warps, double least) const {
    Decomposition plan{variants::blocked, tile, {tile.m, tile.n, square_swizzle}};
    plan.resources = deep_dmma_resources;
    const Index tiles = ceil_div(TileGrid(shape_, plan.block).count, warps.matrices);
    if (tiles > most_teams) return;
    const Decomposition whole = sliced(plan, 1);
    offer(whole, std::min(tiles, multiprocessors_), {warps, {}});
    // Memory serves teams that live briefly better.
    for (const Index each : {1, 2}) {
      if (tiles > 2 * each * multiprocessors_) offer(whole, ceil_div(tiles, each), {warps, {}});
    }
    if (warps.matrices > 1) return;
    if (can_win(least + costs_.tail_launch)) list_tails(whole, tiles, warps);
    if (!can_win(least + costs_.overhead.reduction_launch)) return;
    const Index most_slices =
        std::min(request_.most_workspace / slice_bytes(request_), ceil_div(shape_.k, tile.k));
    for (Index waves = 1, tried = 1; waves <= most_split_waves && tiles < multiprocessors_;
         ++waves) {
      const Index slices = std::min(waves * multiprocessors_ / tiles, most_slices);
      if (slices <= tried) continue;
      const Decomposition split = sliced(plan, tried = slices);
      offer(split, std::min(tiles * split.slices, multiprocessors_), {warps, {}});
    }
  }

  // With as many equal slices as have a team each, and with a short one more for the other teams.
  void list_tails(const Decomposition& plan, Index tiles, const WarpGrid& warps) const {
    const Index tail = tiles % multiprocessors_;
    if (tail == 0) return;
    const Index k = std::min<Index>(plan.slice_k, shape_.k);
    const Index tail_bytes = tail * plan.tile.m * plan.tile.n * bytes_of(request_.scalar);
    const Index most_slices = std::min(
        {most_tail_slices, request_.most_workspace / tail_bytes, ceil_div(k, plan.tile.k)});
    const auto offer_with = [&](Index slice_k) {
      const Index slices = ceil_div(k, slice_k);
      if (slices == 1) return;
      Decomposition split = plan;
      split.kernel_workspace_bytes = slices * tail_bytes;
      offer(split, std::min(tiles + (slices - 1) * tail, multiprocessors_),
            {warps, {static_cast<int>(tail), static_cast<int>(slices), static_cast<int>(slice_k)}});
    };
    const Index equal = std::min(multiprocessors_ / tail, most_slices);
    if (equal > 1) offer_with(round_up(ceil_div(k, equal), fragment_.k));
    const Index spare_teams = multiprocessors_ - equal * tail;
    if (equal == most_slices || spare_teams == 0) return;
    const Index each = ceil_div(tail, spare_teams);
    offer_with(
        round_up(ceil_div(each * k + (each - 1) * job_overhead_k, each * equal + 1), fragment_.k));
  }

  [[nodiscard]] Decomposition sliced(Decomposition plan, Index slices) const {
    const Index accumulations = round_up(ceil_div(shape_.k, longest_accumulation), slices);
    const Index slice_k = round_up(ceil_div(shape_.k, accumulations), plan.tile.k);
    split_k(plan, shape_.k, slice_k, slices);
    if (plan.slices > 1) plan.variant = variants::large_k;
    return plan;
  }

  void offer(Decomposition plan, Index teams, const DeepDmmaSpec::Params& params) const {
    plan.teams = teams;
    sink_.offer(plan, params);
  }

  const Request& request_;
  const Shape& shape_;
  Tile fragment_;
  const Device& device_;
  Index multiprocessors_;
  const DeepDmmaSpec::Costs& costs_;
  Sink<DeepDmmaSpec::Params>& sink_;
};

}  // namespace

void DeepDmmaSpec::candidates(const Request& request, const Device& device, const Costs& costs,
                              Sink<Params>& sink) {
  // The warps can be arranged either way, so the way round that stores best serves.
  if (request.alternate || resident_teams(deep_dmma_resources, device.limits) == 0) return;
  const Lister lister(request, device, costs, sink);
  for (const WarpGrid& warps : warp_grids) lister.list(warps);
}

void DeepDmmaSpec::explain(const Decomposition& plan, const Params& params, const Shape& shape,
                           Explanation& explanation) {
  const Tail& tail = params.tail;
  explanation.reason = tail.tiles == 0
                           ? tiled_reason(plan, shape)
                           : "the last wave has only " + counted(tail.tiles, "tile", "tiles") +
                                 ", so their k is split over teams";
}

}  // namespace oblong::detail
