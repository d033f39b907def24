// List the kernels, drop those that do not fit, and take the one with the least modelled time.
#include "plan/plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "plan/model.hpp"

namespace oblong::detail {
namespace {

// Splitting k is tried for each number of teams per multiprocessor up to this; beyond, under 1/8 of
// the GPU idles.
constexpr int most_split_teams = 8;
// The waves keep the last, partly filled wave short.
constexpr int small_k_waves = 4;

constexpr double unbeaten = std::numeric_limits<double>::infinity();
constexpr Index most_teams = std::numeric_limits<int>::max() / 2;

// The error of r wgmma runs over k grows as the root of k / r^2, and reaches 2.5e-7 near 6000.
constexpr double wgmma_error_budget = 5000;

class Sizer {
 public:
  Sizer(const Kernel& kernel, const Request& request, bool swapped, const Device& device)
      : kernel_(kernel),
        request_(request),
        device_(device),
        slice_bytes_(request.shape.batch * request.shape.m * workspace_row_stride(request.shape.n) *
                     bytes_of(request.scalar)),
        blank_{kernel.variant, kernel.engine, kernel.tile, kernel.size, swapped},
        wave_(Index{kernel.teams_per_multiprocessor} * device.multiprocessors) {
    if (swapped) {
      std::swap(request_.shape.m, request_.shape.n);
      std::swap(request_.a_along_k, request_.b_along_k);
    }
    row_tiles_ = ceil_div(request_.shape.m, kernel.tile.m);
    // Memory takes a sector that two teams write at different times at half its rate.
    if (kernel.variant == Variant::small_k && kernel.engine == Engine::wgmma &&
        request.scalar == ScalarKind::float32 && !request.c_aligned) {
      blank_.seam = seam_columns;
    }
    col_tiles_ = blocks_across(request_.shape.n, kernel.tile.n, blank_.seam) * request_.shape.batch;
    tiles_ = row_tiles_ * col_tiles_;
  }

  /// Leaves out plans that cannot be faster than `to_beat`, which `use` may lower.
  template <class Use>
  void for_each_plan(const double& to_beat, const Use& use) const {
    const Index k = request_.shape.k;
    const auto offer = [&](Plan plan) {
      plan.nanoseconds = modelled_nanoseconds(plan, kernel_, request_, device_);
      use(plan);
    };
    if (tiles_ > most_teams || least_nanoseconds() >= to_beat) return;
    // One of half the width does the same with less.
    const bool too_wide = kernel_.engine == Engine::dmma && kernel_.tile.n > 32 &&
                          kernel_.tile.n >= 2 * request_.shape.n;
    if (too_wide && to_beat < unbeaten) return;
    if (kernel_.variant == Variant::small_k) {
      if (k <= kernel_.tile.k) offer(streamed());
      return;
    }
    offer(sliced(1));
    if (least_nanoseconds() + kernel_.costs.adding >= to_beat) return;
    const Index most_slices =
        std::min(most_workspace_bytes / slice_bytes_, ceil_div(k, kernel_.tile.k));
    for (Index teams = 0, tried = 1; teams <= most_split_teams && tried < most_slices; ++teams) {
      const Index slices =
          std::clamp<Index>(teams * device_.multiprocessors / tiles_, 2, most_slices);
      if (slices > tried) offer(sliced(slices));
      tried = slices;
    }
  }

 private:
  [[nodiscard]] double least_nanoseconds() const {
    const Costs& costs = kernel_.costs;
    const double steps =
        static_cast<double>(tiles_) * static_cast<double>(request_.shape.k) / costs.step_k;
    return std::max(costs.start,
                    steps * std::min(costs.step[0][1], costs.step[1][1]) / device_.multiprocessors);
  }

  // Staging a panel costs about one tile, so it is shared by many. Where memory is the limit
  // anyway, fewer keep the teams' stores closer together.
  [[nodiscard]] int most_tiles_per_panel() const {
    return kernel_.engine == Engine::wgmma ? std::array{6, 12, 16, 16}.at(kernel_.size) : 8;
  }

  [[nodiscard]] Plan streamed() const {
    Plan plan = blank_;
    const Index wanted =
        std::min<Index>(ceil_div(tiles_, wave_ * small_k_waves), most_tiles_per_panel());
    const Index groups = ceil_div(row_tiles_, wanted);
    plan.tiles_per_panel = static_cast<int>(ceil_div(row_tiles_, groups));
    plan.teams = static_cast<int>(ceil_div(row_tiles_, plan.tiles_per_panel) * col_tiles_);
    plan.slice_k = static_cast<int>(request_.shape.k);
    return plan;
  }

  [[nodiscard]] Index fewest_runs() const {
    const Index k = request_.shape.k;
    const Index runs = ceil_div(k, longest_run);
    if (kernel_.engine != Engine::wgmma) return runs;
    const double terms = static_cast<double>(k) * (is_complex_kind(request_.scalar) ? 2 : 1);
    return std::max(runs, static_cast<Index>(std::ceil(std::sqrt(terms / wgmma_error_budget))));
  }

  [[nodiscard]] Plan sliced(Index wanted_slices) const {
    Plan plan = blank_;
    const Index k = request_.shape.k;
    const Index slice_k =
        round_up(ceil_div(k, round_up(fewest_runs(), wanted_slices)), kernel_.tile.k);
    const Index slices = std::min(wanted_slices, ceil_div(k, slice_k));
    plan.slice_k = static_cast<int>(slice_k);
    plan.slices = static_cast<int>(slices);
    plan.passes = ceil_div(k, slices * slice_k);

    const Index parts = tiles_ * slices;
    // A wgmma team takes tile after tile, so that it loads the next while it stores the last.
    const Index resident = wave_ * ceil_div(parts, wave_ * most_tiles_per_team);
    plan.teams =
        static_cast<int>(kernel_.engine == Engine::wgmma ? std::min(parts, resident) : parts);
    if (slices > 1) {
      plan.variant = Variant::large_k;
      plan.workspace_bytes = slices * slice_bytes_;
    }
    return plan;
  }

  const Kernel& kernel_;
  Request request_;  // as the kernel takes it
  const Device& device_;
  Index slice_bytes_;
  Plan blank_;
  Index wave_;  // teams that run at once
  Index row_tiles_ = 0, col_tiles_ = 0, tiles_ = 0;
};

template <class Use>
void for_each_plan(const Request& request, const Device& device, const double& to_beat,
                   const Use& use) {
  const bool declined = device.hardware == Hardware::hopper && !request.tensor_cores;
  for (const Kernel& kernel :
       kernels_for(declined ? Hardware::gpu : device.hardware, request.scalar)) {
    Sizer(kernel, request, false, device).for_each_plan(to_beat, use);
    // Only these kernels store as well down C's memory as across it.
    if (kernel.engine == Engine::dmma)
      Sizer(kernel, request, true, device).for_each_plan(to_beat, use);
  }
}

bool is_empty(const Shape& shape) { return shape.m == 0 || shape.n == 0 || shape.batch == 0; }

}  // namespace

Request make_request(const Lowered& product, ScalarKind scalar, bool tensor_cores) {
  const auto address = [](const void* data) {
    return static_cast<Index>(reinterpret_cast<std::uintptr_t>(data));
  };
  const Index bytes = bytes_of(scalar);
  // The tensor cores' loaders take a complex number whole. Without Kokkos_ENABLE_COMPLEX_ALIGN it
  // may be aligned to half its size only.
  const bool whole =
      ((address(product.a.data) | address(product.b.data) | address(product.c.data)) &
       (bytes - 1)) == 0;
  return {
      product.shape,           scalar,
      tensor_cores && whole,   product.a.k_stride == 1,
      product.b.k_stride == 1, (address(product.c.data) | product.c.row_stride * bytes) % 32 == 0};
}

std::optional<Plan> make_plan(const Request& request, const Device& device) {
  if (is_empty(request.shape)) return Plan{Variant::none};
  if (request.shape.k == 0) return Plan{Variant::scale};
  std::optional<Plan> best;
  double to_beat = unbeaten;
  for_each_plan(request, device, to_beat, [&](const Plan& plan) {
    if (plan.nanoseconds >= to_beat) return;
    best = plan;
    to_beat = plan.nanoseconds;
  });
  return best;
}

std::vector<Plan> all_plans(const Request& request, const Device& device) {
  std::vector<Plan> plans;
  for_each_plan(request, device, unbeaten, [&](const Plan& plan) { plans.push_back(plan); });
  return plans;
}

Plan make_generic_plan(const Shape& shape, Index sum_bytes, const Device& device) {
  if (is_empty(shape)) return Plan{Variant::none};
  Plan plan{Variant::generic};
  if (sum_bytes == 0) return plan;
  // Enough work items for the device, yet few enough slices for one thread to add.
  const bool host = device.hardware == Hardware::host;
  const Index items = Index{device.multiprocessors} * (host ? 1 : 512);
  const Index blocks = ceil_div(shape.m, generic_side) * ceil_div(shape.n, generic_side);
  const Index slice_bytes = shape.m * shape.n * sum_bytes;
  const auto balanced = static_cast<Index>(4 * std::sqrt(static_cast<double>(shape.k)));
  const Index slices = std::min(
      {items / blocks, shape.k / (host ? 1024 : 64), balanced, most_workspace_bytes / slice_bytes});
  if (slices < 2) return plan;
  plan.slices = static_cast<int>(slices);
  plan.workspace_bytes = slices * slice_bytes;
  return plan;
}

}  // namespace oblong::detail
