// List the kernels, drop those that do not fit, and take the one with the least modelled time.
#include "plan/plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "plan/batch_plans.hpp"
#include "plan/model.hpp"
#include "plan/simd_plans.hpp"
#include "plan/strip_plans.hpp"
#include "problem/lower.hpp"

namespace oblong::detail {
namespace {

// Splitting k is tried for each number of teams per multiprocessor up to this; beyond, under 1/8 of
// the GPU idles.
constexpr int most_split_teams = 8;
// The waves keep the last, partly filled wave short.
constexpr int small_k_waves = 4;

constexpr double unbeaten = std::numeric_limits<double>::infinity();

// The error of r BF16 runs over k grows as the root of k / r^2, and reaches 2.5e-7 near 6000.
constexpr double bf16_error_budget = 5000;

class Sizer {
 public:
  Sizer(const Kernel& kernel, const Request& request, bool swapped, const Device& device)
      : kernel_(kernel),
        request_(swapped ? as_swapped(request) : request),
        device_(device),
        slice_bytes_(slice_bytes(request)),
        blank_{kernel.variant, kernel.engine, kernel.tile, kernel.size, swapped},
        wave_(Index{resident_teams(kernel.needs, device.limits)} * device.multiprocessors) {
    blank_.upper_only = request.upper_only;
    blank_.needs = kernel.needs;
    row_tiles_ = ceil_div(request_.shape.m, kernel.tile.m);
    if (kernel.variant == Variant::small_k && splits_into_bf16(kernel.engine) &&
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
    if (wave_ == 0 || tiles_ > most_teams || least_nanoseconds() >= to_beat) return;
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
        std::min(request_.most_workspace / slice_bytes_, ceil_div(k, kernel_.tile.k));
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
    return splits_into_bf16(kernel_.engine) ? std::array{6, 12, 16, 16}.at(kernel_.size) : 8;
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
    if (!splits_into_bf16(kernel_.engine)) return runs;
    const double terms = static_cast<double>(k) * (is_complex_kind(request_.scalar) ? 2 : 1);
    return std::max(runs, static_cast<Index>(std::ceil(std::sqrt(terms / bf16_error_budget))));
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
  Index wave_;  // teams that run at once, or 0 if the device cannot launch the kernel
  Index row_tiles_ = 0, col_tiles_ = 0, tiles_ = 0;
};

template <class Use>
void for_each_plan(const Request& request, const Device& device, bool exhaustive,
                   const double& to_beat, const Use& use) {
  const std::vector<Plan> in_vectors = simd_plans(request, device, exhaustive);
  for (const Plan& plan : in_vectors) use(plan);
  if (!in_vectors.empty() && !exhaustive) return;
  const bool declined = device.hardware != Hardware::host && !request.tensor_cores;
  const Hardware hardware = declined ? Hardware::gpu : device.hardware;
  for (const Plan& plan : strip_plans(request, device, hardware, exhaustive)) use(plan);
  if (request.runs > 1) return;
  for (const Plan& plan : batch_plans(request, device)) use(plan);
  for (const Kernel& kernel : kernels_for(hardware, request.scalar)) {
    Sizer(kernel, request, false, device).for_each_plan(to_beat, use);
    // Only these kernels store as well down C's memory as across it.
    if (kernel.engine == Engine::dmma || stores_both_ways(kernel.tile))
      Sizer(kernel, request, true, device).for_each_plan(to_beat, use);
  }
}

// In place, a team must read its rows whole before it writes any of them, and no other may read
// them. The BF16 kernels would need V by rows. A CPU's plans are listed only if they serve.
bool serves(const Plan& plan, const Request& request) {
  return !request.in_place || plan.engine == Engine::simd ||
         (!plan.swapped && plan.tile.n >= request.shape.n && plan.slices == 1 && plan.passes == 1 &&
          !splits_into_bf16(plan.engine));
}

}  // namespace

Request make_generic_request(const Lowered& product) {
  const Input<void>& a = product.a;
  const Input<void>& b = product.b;
  Request request{product.shape, ScalarKind::other, false, a.k_stride == 1, b.k_stride == 1};
  Shape& shape = request.shape;
  if (product.adds_batch) {
    request.runs = shape.batch;
    shape = {shape.m, shape.n, shape.k * shape.batch, 1};
  }
  if (shape.batch == 1) return request;
  // The stride along an extent of 1 says nothing.
  const auto is_fastest = [](Index stride, Index extent, Index other, Index last_extent,
                             Index last) {
    return stride > 0 && (extent == 1 || stride < other) && (last_extent == 1 || stride < last) &&
           (extent > 1 || last_extent > 1);
  };
  const Output<void>& c = product.c;
  request.a_along_batch = is_fastest(a.batch_stride, shape.m, a.line_stride, shape.k, a.k_stride);
  request.b_along_batch = is_fastest(b.batch_stride, shape.n, b.line_stride, shape.k, b.k_stride);
  request.c_along_batch = is_fastest(c.batch_stride, shape.m, c.row_stride, shape.n, c.col_stride);
  request.a_shared = a.batch_stride == 0;
  request.b_shared = b.batch_stride == 0;
  return request;
}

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
  const Input<void>& a = product.a;
  const Input<void>& b = product.b;
  Request request = make_generic_request(product);
  request.scalar = scalar;
  request.tensor_cores = tensor_cores && whole;
  const Output<void>& c = product.c;
  request.c_down = runs_down(c);
  const Index lines =
      request.c_along_batch
          ? (product.shape.m > 1 ? c.row_stride : 0) | (product.shape.n > 1 ? c.col_stride : 0)
          : (request.c_down ? c.col_stride : c.row_stride) | c.batch_stride;
  request.c_aligned = (address(c.data) | lines * bytes) % sector_bytes == 0;
  request.one_input = a.data == b.data && product.shape.m == product.shape.n &&
                      a.line_stride == b.line_stride && a.k_stride == b.k_stride &&
                      a.batch_stride == b.batch_stride;
  return request;
}

std::optional<Plan> make_plan(const Request& request, const Device& device) {
  if (is_empty(request.shape)) return Plan{Variant::none};
  if (request.shape.k == 0) return Plan{Variant::scale};
  std::optional<Plan> best;
  double to_beat = unbeaten;
  for_each_plan(request, device, false, to_beat, [&](const Plan& plan) {
    if (plan.nanoseconds >= to_beat || !serves(plan, request)) return;
    best = plan;
    to_beat = plan.nanoseconds;
  });
  return best;
}

std::vector<Plan> all_plans(const Request& request, const Device& device) {
  std::vector<Plan> plans;
  for_each_plan(request, device, true, unbeaten, [&](const Plan& plan) {
    if (serves(plan, request)) plans.push_back(plan);
  });
  return plans;
}

}  // namespace oblong::detail
