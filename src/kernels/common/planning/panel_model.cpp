#include "kernels/common/planning/panel_model.hpp"

#include <algorithm>
#include <cmath>

namespace oblong::detail {

WaveCosts::WaveCosts(const Constants& from)
    : overhead_(OverheadCosts::of_gpu(from)), tail_(from.of("thin")("tail")) {}

double WaveCosts::nanoseconds(const Decomposition& plan, const Demands& demands,
                              const Request& request, const Device& device) const {
  const double waves =
      real(plan.teams) / device.multiprocessors / resident_teams(plan.resources, device.limits);
  const double busy = overlapped(
      overlapped(std::max(1.0, waves) * demands.team, demands.tensor_cores), demands.memory);
  return real(plan.passes) *
             (busy + (waves > 1 ? tail_ * demands.team : 0) + overhead_.reduction(plan, request)) +
         overhead_.scatter(request, device);
}

UpdateCosts::UpdateCosts(const Constants& from)
    : waves(from),
      start(from("start")),
      resident_load(from("resident_load")),
      panel(from("panel")),
      memory_rate(from("memory_rate")),
      cache_rate(from("cache_rate")),
      shared_sector(from("shared_sector")),
      just_read(from("just_read")),
      drift(from("drift")),
      many_streams(from("many_streams")) {}

UpdateWork::UpdateWork(const Decomposition& plan, const UpdateParams& params,
                       const Request& request, const UpdateCosts& costs)
    : down(rounds(real(request.shape.m), plan.tile.m)),
      across(rounds(real(request.shape.n), plan.tile.n)),
      rows(real(request.shape.m) / down),
      cols(real(request.shape.n) / across),
      panels(std::min<double>(params.panels_per_team, down)) {
  const auto& [m, n, k, batch] = request.shape;
  const double bytes = bytes_of(request.scalar);
  const double segment = bytes * (request.c_down ? rows : across > 1 ? cols : rows * cols);
  const double sharing = costs.shared_sector * (request.in_place ? costs.just_read : 1);
  const double writes = 1 + (request.c_aligned ? 0 : sharing * sector_bytes / segment);
  const double drift = costs.drift * (request.a_along_k ? 1 : costs.many_streams);
  memory = (input_elements(request) + output_elements(request) * writes) * bytes /
               costs.memory_rate * (1 + drift * std::log2(params.panels_per_team)) +
           real(batch) * (across - 1) * real(m) * real(k) * bytes / costs.cache_rate;
}

InnerProductCosts::InnerProductCosts(const Constants& from)
    : waves(from),
      start(from("start")),
      finish(from("finish")),
      panel(from("panel")),
      memory_rate(from("memory_rate")),
      segment_bytes(from("segment_bytes")) {}

InnerProductWork::InnerProductWork(const Decomposition& plan, const InnerProductParams& params,
                                   const Request& request, const InnerProductCosts& costs)
    : down(rounds(real(request.shape.m), plan.tile.m)),
      across(rounds(real(request.shape.n), plan.tile.n)),
      rows(real(request.shape.m) / down),
      cols(real(request.shape.n) / across),
      panels(rounds(plan.slice_k, plan.tile.k)),
      length(plan.slice_k / panels),
      fixed(costs.start + costs.finish * rows * cols / plan.resources.threads) {
  const auto& [m, n, k, batch] = request.shape;
  const double bytes = bytes_of(request.scalar);
  const double other_lines = params.one_input ? 0 : cols;
  elements = (rows + other_lines) * length / plan.resources.threads;
  const double segment = bytes * (request.a_along_k ? length : down > 1 ? rows : rows * length);
  memory = real(batch) *
           ((real(m) * bytes_of_a(request) / bytes + other_lines) * across * real(k) /
                real(plan.passes) +
            real(m) * real(n)) *
           bytes / costs.memory_rate * (1 + costs.segment_bytes / segment);
}

}  // namespace oblong::detail
