#include <algorithm>
#include <numeric>

#include "kernels/gemv/spec.hpp"

namespace oblong::detail {
namespace {

// What the cache fetches around a load; see read_only_array.
constexpr int fetched_bytes = 256;

// What a plan comes to, in one pass.
class Work {
 public:
  Work(const Decomposition& plan, const GemvSpec::Params& params, const Request& request)
      : plan_(plan),
        params_(params),
        request_(request),
        config_(gemv_config(params.config, request.scalar, has_narrow_a(request))),
        grid_(request.shape, plan.block),
        bytes_(bytes_of_a(request)),
        rows_(real(request.shape.m) / real(grid_.down)),
        k_(real(request.shape.k) / real(plan.passes)),
        rounds_(rounds(k_ / plan.slices, plan.tile.k)) {}

  /// The time for which one team waits.
  [[nodiscard]] double team(const GemvSpec::Costs& costs) const {
    const double partitions = params_.k_partitions;
    const double additions =
        partitions > 2 * gemv_groups ? gemv_groups + partitions / gemv_groups : partitions;
    return costs.start + rounds_ * costs.round +
           (partitions > 1 ? costs.finish + additions * costs.partition : 0);
  }

  /// The time for which one team's loads keep its multiprocessor busy.
  [[nodiscard]] double loads(const GemvSpec::Costs& costs) const {
    // The threads of a warp that read neighbours in memory.
    double neighbours = params_.adjacent_rows ? rows_ : params_.lanes;
    if (grid_.down == 1) neighbours = 32;
    if (request_.a_along_k) neighbours = params_.k_partitions;
    // Short rows share their lines.
    const double lines_each = request_.a_along_k ? std::min(1.0, k_ * bytes_ / gpu_line_bytes) : 1;
    const double lines =
        std::max(32 * bytes_ / gpu_line_bytes, std::max(1.0, 32 / neighbours) * lines_each);
    return config_.threads / 256.0 * rounds_ * config_.depth * (config_.rows + config_.vectors) *
               costs.load +
           k_ / plan_.slices * (rows_ + config_.vectors * params_.lanes) / 32 * lines * costs.line;
  }

  /// The time of all teams' traffic.
  [[nodiscard]] double memory(const GemvSpec::Costs& costs) const {
    // Two vectors are stored one after the other, so a C that runs along its rows is written twice.
    const double stores = request_.c_down ? 1 : config_.vectors;
    const double traffic = bytes_of(request_.scalar) *
                           (real(grid_.across) * input_elements(request_) / real(plan_.passes) +
                            stores * output_elements(request_));
    const bool cached = traffic < costs.cache_bytes;
    // The elements that a team's round finds side by side.
    double segment = rows_ * plan_.tile.k;
    double waste = 0;
    if (request_.a_along_k && k_ > plan_.tile.k) {
      segment = plan_.tile.k;
      if (params_.k_partitions % 32 != 0) waste = costs.split_warps;
    } else if (request_.a_along_k) {
      segment = rows_ * k_;
    } else if (grid_.down > 1) {
      segment = rows_;
      waste = waste_of_cut_columns(costs, cached);
    }
    return traffic / (cached ? costs.cache_rate : costs.memory_rate) *
           (1 + costs.segment_bytes / (segment * bytes_)) * (1 + waste);
  }

 private:
  // Teams that take neighbouring parts of each column fetch some bytes twice. Columns are taken to
  // follow one another without padding.
  [[nodiscard]] double waste_of_cut_columns(const GemvSpec::Costs& costs, bool cached) const {
    const Index column_bytes = request_.shape.m * bytes_of_a(request_);
    const Index tile_bytes = Index{plan_.tile.m} * bytes_of_a(request_);
    const double overfetch =
        real(fetched_bytes - std::gcd(std::gcd(column_bytes, tile_bytes), fetched_bytes)) /
        real(tile_bytes);
    const bool odd_lanes = params_.lanes % 32 != 0 && 32 % params_.lanes != 0;
    const double apart = rounds_ / (rounds_ + costs.drift_rounds);
    const double sectors =
        real(Index{2} * sector_bytes - std::gcd(column_bytes, sector_bytes)) / real(tile_bytes);
    return apart * (costs.overfetch * overfetch + (odd_lanes ? costs.odd_lanes : 0)) +
           (cached ? costs.cached_sector * sectors : 0);
  }

  const Decomposition& plan_;
  const GemvSpec::Params& params_;
  const Request& request_;
  GemvConfig config_;
  TileGrid grid_;
  /// Of an element of A; a tile's mean rows; the terms of a pass; and a team's rounds of loads.
  double bytes_, rows_, k_, rounds_;
};

}  // namespace

GemvSpec::Costs::Costs(const Constants& from)
    : overhead(OverheadCosts::of_gpu(from)),
      start(from("start")),
      round(from("round")),
      finish(from("finish")),
      partition(from("partition")),
      load(from("load")),
      line(from("line")),
      memory_rate(from("memory_rate")),
      cache_rate(from("cache_rate")),
      cache_bytes(from("cache_bytes")),
      segment_bytes(from("segment_bytes")),
      split_warps(from("split_warps")),
      overfetch(from("overfetch")),
      odd_lanes(from("odd_lanes")),
      drift_rounds(from("drift_rounds")),
      cached_sector(from("cached_sector")),
      tail(from("tail")),
      drift(from("drift")) {}

double GemvSpec::nanoseconds(const Decomposition& plan, const Params& params,
                             const Request& request, const Device& device, const Costs& costs) {
  const Work work(plan, params, request);
  const double team = work.team(costs);
  const double memory = work.memory(costs);
  const double loads = rounds(real(plan.teams), device.multiprocessors) * work.loads(costs);
  const int resident = resident_teams(plan.resources, device.limits);
  const double waves = std::max(1.0, real(plan.teams) / device.multiprocessors / resident);
  const double draining =
      (waves > 1 ? costs.tail * team : 0) + (resident > 1 ? costs.drift * memory / waves : 0);
  const double busy = overlapped(overlapped(waves * team, loads), memory);
  return real(plan.passes) * (busy + draining + costs.overhead.reduction(plan, request)) +
         costs.overhead.scatter(request, device);
}

}  // namespace oblong::detail
