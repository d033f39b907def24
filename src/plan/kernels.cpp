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

Kernels portable(bool host, ScalarKind scalar) {
  const Tile tile = portable_tile(host, bytes_of(scalar));
  const Tile panel{tile.m, tile.n, deepest_panel(bytes_of(scalar))};
  const Engine engine = host ? Engine::host_fma : Engine::gpu_fma;
  const int teams = host ? 1 : 2;
  const Costs streamed = costs_at(host ? 8 : is_single_kind(scalar) ? 130 : 65, tile, scalar);
  Costs blocked = streamed;
  const double per_k = blocked.step[0][0] / tile.k;
  blocked.tile = 16 * per_k;
  // The processors of a host may be fewer than planned for, so only a long k is worth splitting.
  if (host) blocked.adding = 1280 * per_k;
  if (!host) blocked.alone = 1.4;
  return {{Variant::small_k, engine, panel, 0, teams, streamed},
          {Variant::blocked, engine, tile, 0, teams, blocked}};
}

// The constants from here on are a fit to the times of all plans on an H100; see docs/design.md.

void add_wgmma(Kernels& kernels, ScalarKind scalar) {
  int size = 0;
  for (const Tile& real : wgmma_panels) {
    const Tile panel = tile_for(scalar, real);
    Costs costs = costs_at(453, panel, scalar);
    costs.tile = 151;
    costs.start = 7240;
    kernels.push_back({Variant::small_k, Engine::wgmma, panel, size++, 3, costs});
  }
  const Tile tile = tile_for(scalar, wgmma_tile);
  Costs costs = costs_at(396, tile, scalar);
  costs.tile = 1450;
  costs.start = 583;
  kernels.push_back({Variant::blocked, Engine::wgmma, tile, 0, 1, costs});
}

Costs dmma_costs(bool streamed, const DmmaTeam& team, ScalarKind scalar) {
  Tile step = dmma_tile(scalar, team);
  if (streamed) step.k /= team.chunks;
  Costs costs = costs_at(282, step, scalar);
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
void add_dmma(Kernels& kernels, Variant variant, const DmmaTeam (&teams)[Sizes],
              ScalarKind scalar) {
  for (int size = 0; size < static_cast<int>(Sizes); ++size) {
    const DmmaTeam& team = teams[size];
    if (!dmma_takes(scalar, team)) continue;
    kernels.push_back({variant, Engine::dmma, dmma_tile(scalar, team), size,
                       team.per_multiprocessor,
                       dmma_costs(variant == Variant::small_k, team, scalar)});
  }
}

Kernels list(Hardware hardware, ScalarKind scalar) {
  if (hardware != Hardware::hopper) return portable(hardware == Hardware::host, scalar);
  Kernels kernels;
  if (is_single_kind(scalar)) add_wgmma(kernels, scalar);
  add_dmma(kernels, Variant::small_k, dmma_panel_teams, scalar);
  add_dmma(kernels, Variant::blocked, dmma_teams, scalar);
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
