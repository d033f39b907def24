#include <algorithm>
#include <cmath>

#include "kernels/common/planning/tiled_spec.hpp"
#include "plan/counted.hpp"

namespace oblong::detail {
namespace {

// Splitting k is tried for each number of teams per multiprocessor up to this; beyond, under 1/8 of
// the GPU idles.
constexpr int most_split_teams = 8;

class Lister {
 public:
  Lister(const TiledKernel& kernel, const Request& request, const Device& device)
      : kernel_(kernel),
        request_(request),
        device_(device),
        blank_{kernel.variant,
               kernel.tile,
               {kernel.tile.m, kernel.tile.n, 1, kernel.halo, kernel.row_classes}},
        grid_(request.shape, blank_.block),
        wave_(Index{resident_teams(kernel.resources, device.limits)} * device.multiprocessors) {
    // NOLINTNEXTLINE(clang-analyzer-optin.cplusplus.UninitializedObject): grid_ is set above
    blank_.resources = kernel.resources;
  }

  void list(const Search& search, const std::function<void(const Decomposition&)>& offer) const {
    const Index k = request_.shape.k;
    if (wave_ == 0 || grid_.count > most_teams || least_nanoseconds() >= search.to_beat) return;
    if (kernel_.variant == variants::small_k) {
      if (k <= kernel_.tile.k) offer(streamed());
      return;
    }
    offer(sliced(1));
    if (least_nanoseconds() + kernel_.costs.overhead.reduction_launch >= search.to_beat) return;
    const Index most_slices =
        std::min(request_.most_workspace / slice_bytes(request_), ceil_div(k, kernel_.tile.k));
    for (Index teams = 0, tried = 1; teams <= most_split_teams && tried < most_slices; ++teams) {
      const Index slices =
          std::clamp<Index>(teams * device_.multiprocessors / grid_.count, 2, most_slices);
      if (slices > tried) offer(sliced(slices));
      tried = slices;
    }
  }

 private:
  // A lower bound of tiled_nanoseconds, whatever the profile.
  [[nodiscard]] double least_nanoseconds() const {
    const TileCosts& costs = kernel_.costs;
    const double steps = real(grid_.count) * real(request_.shape.k) / costs.step_k;
    const double products = steps * costs.step / device_.multiprocessors;
    return std::max(costs.start, products * std::min(costs.alone, 1.0)) *
           std::min(costs.later_waves, 1.0);
  }

  // Neighbouring teams write neighbouring columns, so cache lines that they share are filled soon.
  [[nodiscard]] Decomposition streamed() const {
    Decomposition plan = blank_;
    const Index wanted =
        std::min<Index>(ceil_div(grid_.count, wave_ * kernel_.least_waves), kernel_.tiles_per_team);
    const Index down = grid_.down / kernel_.row_classes;
    plan.block.m *= static_cast<int>(ceil_div(down, ceil_div(down, wanted)));
    plan.teams = TileGrid(request_.shape, plan.block).count;
    plan.slice_k = static_cast<int>(request_.shape.k);
    return plan;
  }

  [[nodiscard]] Decomposition sliced(Index wanted_slices) const {
    Decomposition plan = blank_;
    plan.block.swizzle = square_swizzle;
    const Index k = request_.shape.k;
    const Index accumulations = round_up(
        std::max(ceil_div(k, longest_accumulation), kernel_.fewest_accumulations), wanted_slices);
    split_k(plan, k, round_up(ceil_div(k, accumulations), kernel_.tile.k), wanted_slices);
    plan.teams = persistent_teams(grid_.count * plan.slices, wave_, kernel_.tiles_per_team);
    if (plan.slices > 1) plan.variant = variants::large_k;
    return plan;
  }

  const TiledKernel& kernel_;
  const Request& request_;
  const Device& device_;
  Decomposition blank_;
  TileGrid grid_;  // of the kernel's own tiles
  Index wave_;     // teams that run at once, or 0 if the device cannot launch the kernel
};

}  // namespace

void list_tiled_plans(const TiledKernel& kernel, const Request& request, const Device& device,
                      const Search& search,
                      const std::function<void(const Decomposition&)>& offer) {
  Lister(kernel, request, device).list(search, offer);
}

std::string tiled_reason(const Decomposition& plan, const Shape& shape) {
  if (plan.variant == variants::small_k) return small_k_reason;
  const TileGrid grid(shape, plan.block);
  return "C has " + counted(grid.down * grid.across, "tile", "tiles") +
         (plan.variant == variants::large_k
              ? ", which would leave processors idle, so k is split over teams"
              : ", and neither splitting k nor keeping all of it in scratch would pay");
}

}  // namespace oblong::detail
