#include "plan/kernels.hpp"

#include <array>

namespace oblong::detail {
namespace {

using Kernels = std::vector<Kernel>;

// `rate` is a multiprocessor's, in real multiply-adds per nanosecond.
Costs costs_at(double rate, const Tile& step, ScalarKind scalar) {
  const double time = step.m * step.n * step.k * (is_complex_kind(scalar) ? 4.0 : 1.0) / rate;
  return {step.k, {{time, time}, {time, time}}};
}

// `each` is the time to move one element to scratch. A panel of B is there already.
void add_staging(Costs& costs, double each, const Tile& step, bool streamed) {
  for (int i = 0; i < 4; ++i)
    costs.step[i / 2][i % 2] += each * (step.m + (streamed ? 0 : step.n)) * step.k;
}

Costs host_fma_costs(bool streamed, const FmaTeam& team, ScalarKind scalar) {
  Costs costs = costs_at(8, team.tile, scalar);
  const double per_k = costs.step[0][0] / team.tile.k;
  add_staging(costs, 0.5, team.tile, streamed);
  if (!streamed) costs.tile = 16 * per_k * team.turns;
  // The processors may be fewer than planned for, so only a long k is worth splitting.
  costs.adding = 1280 * 64 * 64 * per_k / (team.tile.m * team.tile.n);
  return costs;
}

// The constants from here on are a fit to the times of all plans on an H100; see docs/design.md.

Costs gpu_fma_costs(bool streamed, const FmaTeam& team, ScalarKind scalar) {
  const double rate = is_complex_kind(scalar) ? (is_single_kind(scalar) ? 209 : 93)
                                              : (is_single_kind(scalar) ? 340 : 163);
  Costs costs = costs_at(rate, team.tile, scalar);
  add_staging(costs, 0.175, team.tile, streamed);
  costs.tile = streamed ? 310 : team.turns > 1 ? 1020 : 413;
  costs.start = streamed ? 2310 : 1710;
  costs.alone = 1.54;
  costs.unaligned[0] = streamed ? 2.11 : 1.14;
  return costs;
}

void add_fma(Kernels& kernels, bool host, ScalarKind scalar) {
  const Engine engine = host ? Engine::host_fma : Engine::gpu_fma;
  for (const bool streamed : {true, false}) {
    for (int size = 0; size < fma_sizes; ++size) {
      const FmaTeam team = fma_team(host, scalar, size);
      const Tile tile{team.tile.m, team.tile.n, streamed ? team.panel_k : team.tile.k};
      if (tile.k == 0) continue;
      kernels.push_back({streamed ? Variant::small_k : Variant::blocked, engine, tile, size,
                         fma_needs(team, scalar, streamed),
                         (host ? host_fma_costs : gpu_fma_costs)(streamed, team, scalar)});
    }
  }
}

void add_bf16(Kernels& kernels, Hardware hardware, ScalarKind scalar) {
  const bool hopper = takes_wgmma(hardware);
  const Engine engine = hopper ? Engine::wgmma : Engine::hmma;
  int size = 0;
  for (const Tile& real : bf16_panels) {
    const Tile panel = tile_for(scalar, real);
    Costs costs = costs_at(hopper ? 453 : 280, panel, scalar);
    costs.tile = 151;
    costs.start = 7240;
    const Needs needs = bf16_panel_needs(real.n, real.k, hopper ? wgmma_panel_teams : hmma_teams);
    kernels.push_back({Variant::small_k, engine, panel, size++, needs, costs});
  }
  const Tile tile = tile_for(scalar, hopper ? wgmma_tile : hmma_tile);
  Costs costs = costs_at(hopper ? 396 : 264, tile, scalar);
  costs.tile = hopper ? 1450 : 900;
  costs.start = 583;
  if (!hopper) costs.alone = 1.4;
  kernels.push_back({Variant::blocked, engine, tile, 0, hopper ? wgmma_needs : hmma_needs, costs});
}

Costs dmma_costs(Hardware hardware, bool streamed, const DmmaTeam& team, ScalarKind scalar) {
  Tile step = dmma_tile(scalar, team);
  if (streamed) step.k /= team.chunks;
  Costs costs = costs_at(282 * dmma_speed(hardware), step, scalar);
  // Wide tiles wait for an A along k while they read a B by rows in narrow loads. Narrow ones,
  // which load more of A for their products, lose by an A that lies across.
  constexpr double wide[2][2] = {{1.27, 1}, {1.6, 1}};
  constexpr double narrow[2][2] = {{1.16, 1.16}, {1, 1}};
  // This one has the registers to load well ahead, and loses little but by an A along k.
  constexpr double ahead[2][2] = {{1.28, 1}, {1.15, 1.3}};
  const bool loads_ahead = !streamed && team.n == 64 && team.chunks == 1;
  const auto& slowdown = loads_ahead ? ahead : team.n > 64 ? wide : narrow;
  for (int i = 0; i < 4; ++i) {
    double& time = costs.step[i / 2][i % 2];
    if (!is_complex_kind(scalar)) time *= slowdown[i / 2][i % 2];
    time += (loads_ahead ? 48.1 : 172) * (streamed ? 1 : 1 + 0.225 * (team.chunks - 1)) *
            (is_single_kind(scalar) && i < 2 ? 0.813 : 1);
  }
  costs.latency = streamed ? 190 : loads_ahead ? 940 : 890;
  costs.tile = streamed ? 13.5 : 526;
  costs.start = streamed ? 1560 : 264;
  costs.alone = 2.19;
  if (team.per_multiprocessor == 1) {
    // It keeps the tensor cores busy alone, but no other team works while it starts and stores.
    costs.alone = 1.31;
    costs.start = 2320;
    costs.later_waves = 1.03;
  }
  // Warps write the sectors that they share at different times.
  costs.unaligned[0] = streamed ? 3.14 : 2.34;
  costs.unaligned[1] = streamed ? 5.67 : 1.43;
  return costs;
}

template <std::size_t Sizes>
void add_dmma(Kernels& kernels, Hardware hardware, Variant variant, const DmmaTeam (&teams)[Sizes],
              ScalarKind scalar) {
  for (int size = 0; size < static_cast<int>(Sizes); ++size) {
    const DmmaTeam& team = teams[size];
    if (!dmma_takes(scalar, team)) continue;
    const bool streamed = variant == Variant::small_k;
    kernels.push_back({variant, Engine::dmma, dmma_tile(scalar, team), size,
                       dmma_needs(team, scalar, streamed),
                       dmma_costs(hardware, streamed, team, scalar)});
  }
}

Kernels list(Hardware hardware, ScalarKind scalar) {
  Kernels kernels;
  if (takes_bf16(hardware) && is_single_kind(scalar)) add_bf16(kernels, hardware, scalar);
  if (takes_dmma(hardware)) {
    add_dmma(kernels, hardware, Variant::small_k, dmma_panel_teams, scalar);
    add_dmma(kernels, hardware, Variant::blocked, dmma_teams, scalar);
  } else {
    add_fma(kernels, hardware == Hardware::host, scalar);
  }
  return kernels;
}

}  // namespace

const Kernels& kernels_for(Hardware hardware, ScalarKind scalar) {
  constexpr int scalars = static_cast<int>(ScalarKind::other);
  using Table =
      std::array<Kernels, (static_cast<int>(Hardware::hopper) + 1) * std::size_t{scalars}>;
  // Never destroyed, so that calls from the destructors of statics work.
  static const Table& table = *[] {
    auto* made = new Table;
    for (int i = 0; i < static_cast<int>(made->size()); ++i) {
      made->at(i) = list(static_cast<Hardware>(i / scalars), static_cast<ScalarKind>(i % scalars));
    }
    return made;
  }();
  return table.at(static_cast<int>(hardware) * scalars + static_cast<int>(scalar));
}

}  // namespace oblong::detail
