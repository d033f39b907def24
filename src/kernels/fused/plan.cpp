#include "kernels/fused/plan.hpp"

#include <algorithm>
#include <cstdint>

namespace oblong::detail {
namespace {

/// A pass, in real columns.
struct Widths {
  const BlockPass& pass;
  Index j, s;
  int parts, real_bytes;

  [[nodiscard]] Index m() const { return pass.w.rows; }
  [[nodiscard]] bool updates() const { return pass.update != BlockUpdate::none; }
  [[nodiscard]] int real_bytes_of(const Submatrix& matrix) const {
    return &matrix == &pass.v && pass.has_float_basis() ? real_bytes / 2 : real_bytes;
  }
  [[nodiscard]] Index row_bytes() const { return j * real_bytes_of(pass.basis()) + s * real_bytes; }
  /// Those on and above W's diagonal.
  [[nodiscard]] Index tiles_of_g() const {
    const Index across = ceil_div(s, fused_tile);
    return pass.g.rows == 0 ? 0 : across * ceil_div(j, fused_tile) + across * (across + 1) / 2;
  }
};

// Lines are an odd multiple of `skew` apart, so that they start in different banks. But a
// contiguous column lies as far past a multiple of 16 bytes as it does in memory, so that vectors
// can copy it.
PanelLayout layout_of(const Widths& widths, const Submatrix& matrix, Index rows, bool plain) {
  const int real_bytes = widths.real_bytes_of(matrix);
  const int vector = 16 / real_bytes;
  // A tensor core's lanes read four reals of a line together.
  const int skew = plain ? vector : 4;
  const bool by_rows = matrix.cols > 1 && matrix.col_stride < matrix.row_stride;
  Index start = 0;
  Index pitch = by_rows ? (ceil_div(matrix.cols * widths.parts, skew) | 1) * skew
                        : rows * widths.parts + (plain ? skew : skew * widths.parts);
  if (by_rows && matrix.col_stride == 1 && real_bytes < widths.real_bytes) {
    start = static_cast<Index>(reinterpret_cast<std::uintptr_t>(matrix.data) % 16) / real_bytes;
    pitch += matrix.row_stride * widths.parts % vector;
  }
  if (matrix.row_stride == 1 && !by_rows) {
    start = static_cast<Index>(reinterpret_cast<std::uintptr_t>(matrix.data) % 16) / real_bytes;
    pitch += matrix.col_stride * widths.parts % vector;
  }
  return {by_rows, static_cast<int>(start), static_cast<int>(pitch),
          static_cast<int>(round_up(start + pitch * (by_rows ? rows : matrix.cols), vector))};
}

FusedLayout layout_of(const Widths& widths, FusedKernel kernel, Index rows, int groups) {
  const bool plain = kernel == FusedKernel::fma;
  const PanelLayout v = layout_of(widths, widths.pass.basis(), rows, plain);
  const PanelLayout w = layout_of(widths, widths.pass.w, rows, plain);
  // A product may overwrite W only if a thread holds all new values of its rows at once.
  const bool in_place =
      widths.pass.update != BlockUpdate::multiply || widths.s <= (plain ? fused_block : fused_tile);
  const Index across = ceil_div(widths.s, fused_block);
  const Index blocks =
      widths.updates() ? across * (ceil_div(widths.j, fused_block) + across + 1) : 0;
  return {static_cast<int>(rows),
          groups,
          v,
          w,
          in_place,
          (widths.j > widths.s ? v : w).pitch % 2 == 1,
          static_cast<int>(blocks) * fused_block * fused_block * (plain ? widths.real_bytes : 8),
          v.size * widths.real_bytes_of(widths.pass.basis()) +
              (in_place ? 1 : 2) * w.size * widths.real_bytes};
}

/// A wave of teams, or more where their totals would otherwise add too many panels.
int teams_for(Index panels, Index wave) {
  constexpr Index most_turns = 160;
  return static_cast<int>(
      std::min({wave * ceil_div(panels, wave * most_turns), panels, most_teams}));
}

/// In deep scratch, panels of 64 KiB in all keep the memory busy. Longer ones only make the groups
/// start in step and end late, but narrow ones need more rows to pay for their barriers.
Index deep_panel_rows(const Widths& widths, int groups) {
  const Index least = widths.j + widths.s <= 12 ? 192 : 1;
  const bool is_light = widths.pass.has_float_basis() && groups == 4 && widths.s <= 4;
  return std::max<Index>((64 << 10) / (groups * widths.row_bytes()), is_light ? 256 : least);
}

/// Empty unless each group gets a panel of `least_rows`.
std::optional<FusedPlan> plan_panels(const Widths& widths, FusedKernel kernel, int groups,
                                     Index least_rows, const Device& device) {
  const Resources& resources = kernel == FusedKernel::deep_dmma ? fused_deep : fused_shallow;
  const Index wave = Index{resident_teams(resources, device.limits)} * device.multiprocessors;
  const int warps = resources.threads / 32 / groups;
  constexpr Index most_columns = 1024;  // more than fit, and few enough for an int's bytes
  if (wave == 0 || widths.j + widths.s > most_columns || widths.tiles_of_g() > warps) return {};
  const FusedLayout empty = layout_of(widths, kernel, 0, groups);
  const Index room =
      (resources.scratch_bytes - empty.coefficient_bytes) / groups - empty.group_bytes;
  const Index most =
      room / (layout_of(widths, kernel, fused_tile, groups).group_bytes - empty.group_bytes) *
      fused_tile;
  if (most < least_rows) return {};

  // Every warp gets the same number of tiles, which it takes in pairs.
  const Index rounded = round_up(deep_panel_rows(widths, groups), Index{warps} * 2 * fused_tile);
  Index rows = kernel == FusedKernel::deep_dmma ? std::min(rounded, most) : most;
  // With few turns, every group gets equally many.
  const Index m = std::max<Index>(widths.m(), 1);
  const Index turns = ceil_div(m, wave * groups * rows);
  if (turns < 8) rows = round_up(ceil_div(m, wave * groups * turns), fused_tile);
  const int teams = teams_for(ceil_div(m, rows * groups), wave);
  return FusedPlan{kernel, Simd::none, teams, 0, layout_of(widths, kernel, rows, groups)};
}

/// For the kernels that keep their panels in registers. All teams get equally many.
std::optional<FusedPlan> plan_in_registers(const Widths& widths, FusedKernel kernel,
                                           const Resources& resources, int rows,
                                           const Device& device) {
  const Index wave = Index{resident_teams(resources, device.limits)} * device.multiprocessors;
  if (wave == 0) return {};
  const Index panels = ceil_div(std::max<Index>(widths.m(), 1), rows);
  const Index turns = ceil_div(panels, teams_for(panels, wave));
  return FusedPlan{kernel, Simd::none, static_cast<int>(ceil_div(panels, turns)), 0, {}};
}

bool shares_rows(const Widths& widths) {
  const int basis_bytes = widths.real_bytes_of(widths.pass.basis());
  return widths.real_bytes == sizeof(double) && widths.parts == 1 && widths.j > 0 &&
         widths.s <= 2 && widths.j * basis_bytes <= Index{shared_row_bytes} * most_sharers;
}

std::optional<FusedPlan> plan_on_gpu(const Widths& widths, const Device& device) {
  const bool has_dmma = device.capabilities.has(capability::fp64_mma);
  if (widths.j + widths.s <= narrow_columns && !widths.pass.has_float_basis()) {
    const bool narrowest = widths.j + widths.s <= narrow_columns / 2;
    const Resources resources = narrow_resources(narrowest ? narrow_columns / 2 : narrow_columns);
    return plan_in_registers(widths, narrowest ? FusedKernel::narrowest : FusedKernel::narrow,
                             resources, resources.threads * narrow_rows_per_thread, device);
  }
  if (shares_rows(widths)) {
    const Resources resources = shared_rows_resources(static_cast<int>(widths.s));
    const int lanes =
        resources.threads / sharers_of(widths.j * widths.real_bytes_of(widths.pass.basis()));
    return plan_in_registers(widths, FusedKernel::shared_rows, resources,
                             lanes * shared_rows_per_thread, device);
  }
  if (widths.pass.has_float_basis() && !has_dmma) return {};
  // One group loads while others compute. With shorter panels than these, products are faster.
  if (device.capabilities.has(capability::wide_fp64_mma)) {
    for (const auto& [groups, least_rows] :
         {std::pair(8, 128), std::pair(4, 64), std::pair(2, 48), std::pair(1, 64)}) {
      // Without a basis half of the traffic is stores, which are faster in longer runs.
      if (groups == 8 && widths.j == 0 && widths.s >= fused_block) continue;
      if (auto plan = plan_panels(widths, FusedKernel::deep_dmma, groups, least_rows, device))
        return plan;
    }
  }
  return plan_panels(widths, has_dmma ? FusedKernel::dmma : FusedKernel::fma, 1, 32, device);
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
