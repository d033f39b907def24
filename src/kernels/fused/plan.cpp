#include "kernels/fused/plan.hpp"

#include <algorithm>

namespace oblong::detail {
namespace {

/// A pass, in real columns.
struct Widths {
  const BlockPass& pass;
  Index j, s;
  int parts, real_bytes;

  [[nodiscard]] Index m() const { return pass.w.rows; }
  [[nodiscard]] bool updates() const { return pass.update != BlockUpdate::none; }
  /// Those on and above W's diagonal.
  [[nodiscard]] Index tiles_of_g() const {
    const Index across = ceil_div(s, fused_tile);
    return pass.g.rows == 0 ? 0 : across * ceil_div(j, fused_tile) + across * (across + 1) / 2;
  }
};

// The pitches let a warp read a tile or its transpose without a bank conflict.
PanelLayout layout_of(const Submatrix& matrix, Index rows, int parts) {
  const bool by_rows = matrix.cols > 1 && matrix.col_stride < matrix.row_stride;
  const Index pitch = by_rows ? round_up(matrix.cols * parts + 4, 8) - 4 : (rows + 4) * parts;
  return {by_rows, static_cast<int>(pitch),
          static_cast<int>(pitch * (by_rows ? rows : matrix.cols))};
}

FusedLayout layout_of(const Widths& widths, Index rows, int stages, int sum_bytes) {
  FusedLayout layout{static_cast<int>(rows),
                     stages,
                     layout_of(widths.pass.basis(), rows, widths.parts),
                     layout_of(widths.pass.w, rows, widths.parts),
                     0,
                     0,
                     0,
                     0};
  if (!widths.updates()) return layout;
  const auto padded = static_cast<int>(round_up(widths.s, 8));
  layout.coefficient_pitch = padded + 4;
  layout.inverse_at = static_cast<int>(widths.j + padded) * layout.coefficient_pitch * sum_bytes;
  layout.updated_at = layout.inverse_at + padded * fused_inverse_pitch * sum_bytes;
  layout.stages_at = layout.updated_at + layout.w.size * widths.real_bytes;
  return layout;
}

std::optional<FusedPlan> plan_panels(const Widths& widths, FusedKernel kernel,
                                     const FusedConfig& config, const Device& device) {
  const int teams = resident_teams(config.resources, device.limits) * device.multiprocessors;
  constexpr Index most_columns = 1024;  // more than fit, and few enough for an int's bytes
  if (teams == 0 || widths.j + widths.s > most_columns ||
      widths.tiles_of_g() > Index{config.warps()} * fused_tiles_per_warp)
    return {};
  const int sum_bytes = kernel == FusedKernel::fma ? widths.real_bytes : 8;
  const auto most_rows = [&](int stages) {
    const auto bytes = [&](Index rows) {
      const FusedLayout layout = layout_of(widths, rows, stages, sum_bytes);
      return layout.stages_at + Index{stages} * (layout.v.size + layout.w.size) * widths.real_bytes;
    };
    const Index per_tile = bytes(fused_tile) - bytes(0);
    return (config.resources.scratch_bytes - bytes(0)) / per_tile * fused_tile;
  };
  // A short panel leaves warps idle, which costs more than a short ring.
  constexpr Index enough_rows = 64;
  int stages = config.stages;
  while (stages > 2 && most_rows(stages) < enough_rows) --stages;
  const Index most = most_rows(stages);
  if (most < fused_tile) return {};
  // Every team gets equally many panels.
  const Index m = std::max<Index>(widths.m(), 1);
  const Index even = round_up(ceil_div(m, teams * ceil_div(m, teams * most)), fused_tile);
  const Index rows = std::max(even, std::min(most, enough_rows));
  return FusedPlan{kernel, Simd::none, static_cast<int>(std::min<Index>(teams, ceil_div(m, rows))),
                   0, layout_of(widths, rows, stages, sum_bytes)};
}

std::optional<FusedPlan> plan_on_gpu(const Widths& widths, const Device& device) {
  const int narrow_teams = resident_teams(narrow_resources, device.limits) * device.multiprocessors;
  if (widths.j + widths.s <= narrow_columns && narrow_teams > 0) {
    const Index panels = ceil_div(std::max<Index>(widths.m(), 1),
                                  Index{narrow_resources.threads} * narrow_rows_per_thread);
    return FusedPlan{FusedKernel::narrow,
                     Simd::none,
                     static_cast<int>(ceil_div(panels, ceil_div(panels, narrow_teams))),
                     0,
                     {}};
  }
  if (device.capabilities.has(capability::wide_fp64_mma)) {
    if (auto plan = plan_panels(widths, FusedKernel::deep_dmma, fused_deep, device)) return plan;
  }
  const bool has_dmma = device.capabilities.has(capability::fp64_mma);
  return plan_panels(widths, has_dmma ? FusedKernel::dmma : FusedKernel::fma, fused_shallow,
                     device);
}

std::optional<FusedPlan> plan_on_cpu(const Widths& widths, const Device& device) {
  if (device.simd == Simd::none || widths.j + widths.s > most_cpu_columns ||
      widths.s > most_cpu_block_columns)
    return {};
  constexpr Index cached_bytes = 128 << 10;
  constexpr Index most_groups = 4;  // longer sums would round more
  constexpr Index least_team_rows = 1024;
  const Index group_bytes = (widths.j + 2 * widths.s) * cpu_row_group * widths.real_bytes;
  FusedLayout layout{};
  layout.rows = static_cast<int>(std::clamp<Index>(cached_bytes / group_bytes, 1, most_groups)) *
                cpu_row_group;
  const Index teams = std::clamp<Index>(widths.m() / least_team_rows, 1, host_multiprocessors);
  return FusedPlan{FusedKernel::simd, device.simd, static_cast<int>(teams), 0, layout};
}

}  // namespace

std::optional<FusedPlan> plan_fused(const BlockPass& pass, ScalarKind scalar, const Device& device,
                                    Index workspace_bytes) {
  if (pass.w.cols == 0 || (pass.v.cols > 0 && pass.earlier.cols > 0)) return {};
  const int parts = is_complex_kind(scalar) ? 2 : 1;
  const Widths widths{pass, pass.basis().cols * parts, pass.w.cols * parts, parts,
                      bytes_of(scalar) / parts};
  std::optional<FusedPlan> plan =
      is_cpu(device) ? plan_on_cpu(widths, device) : plan_on_gpu(widths, device);
  if (!plan || pass.g.rows == 0) return plan;
  const Index team_bytes = pass.g.rows * pass.g.cols * bytes_of(scalar);
  plan->teams = static_cast<int>(std::clamp<Index>(workspace_bytes / team_bytes, 1, plan->teams));
  plan->partial_bytes = plan->teams * team_bytes;
  return plan;
}

}  // namespace oblong::detail
