// List the kernels, drop those that do not fit, and take the one with the least modelled time.
#include "plan/plan.hpp"

#include <algorithm>
#include <limits>

namespace oblong::detail {
namespace {

// Costs are in the time that one team takes for one value of k.
struct Kernel {
  Variant variant;
  Engine engine;
  Tile tile;
  int teams_per_multiprocessor;
  int most_k;     // the deepest product it takes, or 0 for any
  int tile_cost;  // of starting a tile and storing it
  int sum_cost;   // of launching the kernel that adds the slices
};

// Within an engine the first small-k kernel that fits wins: those shapes are bound by writing C,
// and it is the variant that does little else. The rest are ranked by cost.
constexpr Kernel kernels[] = {
    {Variant::small_k, Engine::wgmma, wgmma_panels[0], 3, wgmma_panels[0].k, 0, 0},
    {Variant::small_k, Engine::wgmma, wgmma_panels[1], 3, wgmma_panels[1].k, 0, 0},
    {Variant::small_k, Engine::wgmma, wgmma_panels[2], 3, wgmma_panels[2].k, 0, 0},
    {Variant::small_k, Engine::wgmma, wgmma_panels[3], 3, wgmma_panels[3].k, 0, 0},
    // On an H100 a value of k takes 35 ns (square), so this allows 4.5 us for a second launch.
    {Variant::blocked, Engine::wgmma, wgmma_tile, 1, 0, 64, 0},
    {Variant::large_k, Engine::wgmma, wgmma_tile, 1, 0, 64, 128},

    {Variant::small_k, Engine::gpu_fma, gpu_tile, 2, deepest_panel, 0, 0},
    {Variant::blocked, Engine::gpu_fma, gpu_tile, 2, 0, 32, 0},
    {Variant::large_k, Engine::gpu_fma, gpu_tile, 2, 0, 32, 48},

    // The processors of a host may be fewer than planned for, so only a long k is split.
    {Variant::small_k, Engine::host_fma, host_tile, 1, deepest_panel, 0, 0},
    {Variant::blocked, Engine::host_fma, host_tile, 1, 0, 16, 0},
    {Variant::large_k, Engine::host_fma, host_tile, 1, 0, 256, 1024},
};

// Writing one tile of partial sums and reading it back: 128 KiB at an H100's 3 TB/s.
constexpr double partial_tile_cost = 1.5;
// Splitting k is tried for each number of waves up to this; beyond, under 1/8 of the GPU idles.
constexpr int most_split_waves = 8;
// Staging a panel costs about one tile, so it is shared by many. The cap and the waves keep the
// last, partly filled wave short.
constexpr int most_tiles_per_panel = 16;
constexpr int small_k_waves = 4;
static_assert(most_tiles_per_panel <= most_tiles_per_team);

constexpr Index most_teams = std::numeric_limits<int>::max() / 2;

struct Candidate {
  Plan plan;
  double cost;
};

class Sizer {
 public:
  Sizer(const Kernel& kernel, const Request& request, const Device& device)
      : kernel_(kernel),
        shape_(request.shape),
        scalar_bytes_(request.scalar_bytes),
        wave_(Index{kernel.teams_per_multiprocessor} * device.multiprocessors),
        row_tiles_(ceil_div(shape_.m, kernel.tile.m)),
        col_tiles_(ceil_div(shape_.n, kernel.tile.n) * shape_.batch),
        tiles_(row_tiles_ * col_tiles_) {}

  [[nodiscard]] std::optional<Candidate> best() const {
    if (tiles_ > most_teams || (kernel_.most_k != 0 && shape_.k > kernel_.most_k)) return {};
    if (kernel_.variant == Variant::small_k) return streamed();
    if (kernel_.variant == Variant::blocked) return sliced(1);
    return best_split();
  }

 private:
  [[nodiscard]] Candidate streamed() const {
    Plan plan{kernel_.variant, kernel_.engine, kernel_.tile};
    const Index wanted =
        std::min<Index>(ceil_div(tiles_, wave_ * small_k_waves), most_tiles_per_panel);
    const Index groups = ceil_div(row_tiles_, wanted);
    plan.tiles_per_panel = static_cast<int>(ceil_div(row_tiles_, groups));
    plan.teams = static_cast<int>(ceil_div(row_tiles_, plan.tiles_per_panel) * col_tiles_);
    plan.slice_k = static_cast<int>(shape_.k);
    return {plan, 0};
  }

  [[nodiscard]] Candidate sliced(Index wanted_slices) const {
    Plan plan{kernel_.variant, kernel_.engine, kernel_.tile};
    const Index runs = wanted_slices * ceil_div(shape_.k, wanted_slices * longest_run);
    const Index slice_k = round_up(ceil_div(shape_.k, runs), kernel_.tile.k);
    const Index slices = std::min(wanted_slices, ceil_div(shape_.k, slice_k));
    plan.slice_k = static_cast<int>(slice_k);
    plan.slices = static_cast<int>(slices);
    plan.passes = ceil_div(shape_.k, slices * slice_k);

    const Index parts = tiles_ * slices;
    // A wgmma team takes tile after tile, so that it loads the next while it stores the last.
    const Index resident = wave_ * ceil_div(parts, wave_ * most_tiles_per_team);
    plan.teams =
        static_cast<int>(kernel_.engine == Engine::wgmma ? std::min(parts, resident) : parts);

    auto cost = static_cast<double>(ceil_div(parts, wave_) * (slice_k + kernel_.tile_cost));
    if (kernel_.variant == Variant::large_k) {
      plan.workspace_bytes = slices * slice_bytes();
      cost += kernel_.sum_cost +
              partial_tile_cost * static_cast<double>(parts) / (kernel_.teams_per_multiprocessor);
    }
    return {plan, cost * static_cast<double>(plan.passes)};
  }

  [[nodiscard]] std::optional<Candidate> best_split() const {
    const Index most_slices =
        std::min(most_workspace_bytes / slice_bytes(), ceil_div(shape_.k, kernel_.tile.k));
    if (most_slices < 2) return {};
    Candidate best = sliced(2);
    for (Index waves = 1; waves <= most_split_waves; ++waves) {
      const Index slices = std::min(waves * wave_ / tiles_, most_slices);
      if (slices <= 2) continue;
      const Candidate other = sliced(slices);
      if (other.cost < best.cost) best = other;
      if (slices == most_slices) break;
    }
    return best;
  }

  [[nodiscard]] Index slice_bytes() const {
    return shape_.batch * shape_.m * workspace_row_stride(shape_.n) * scalar_bytes_;
  }

  const Kernel& kernel_;
  Shape shape_;
  Index scalar_bytes_;
  Index wave_;  // teams that run at once
  Index row_tiles_, col_tiles_, tiles_;
};

}  // namespace

std::optional<Plan> make_plan(const Request& request, const Device& device) {
  const Shape& shape = request.shape;
  if (shape.m == 0 || shape.n == 0 || shape.batch == 0) return Plan{Variant::none};
  if (shape.k == 0) return Plan{Variant::scale};

  const bool declined = device.engine == Engine::wgmma && !request.tensor_cores;
  const Engine engine = declined ? Engine::gpu_fma : device.engine;
  std::optional<Candidate> best;
  for (const Kernel& kernel : kernels) {
    if (kernel.engine != engine || (request.forced && kernel.variant != *request.forced)) continue;
    const auto candidate = Sizer(kernel, request, device).best();
    if (candidate && (!best || candidate->cost < best->cost)) best = candidate;
  }
  return best ? std::optional(best->plan) : std::nullopt;
}

}  // namespace oblong::detail
