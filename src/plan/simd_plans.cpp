// All that decides the order of a sum is chosen without regard to the number of threads. They only
// decide which team takes which of C's elements.
#include "plan/simd_plans.hpp"

#include <algorithm>

#include "plan/model.hpp"
#include "problem/even_size.hpp"

namespace oblong::detail {
namespace {

constexpr Index deepest_small_k = 64;
// Each team packs B for itself, which takes about as long as multiplying this many rows by it.
constexpr int packing_rows = 32;
// Of the lines whose dot products are summed at a time.
constexpr int dots_bytes = 192 * 1024;
// Keeps a team's extents within an int.
constexpr int largest_side = 1 << 24;
// In real multiply-adds: a team with less work is not worth its start.
constexpr double least_work = 3e5;
// So that a thread that falls behind can be relieved.
constexpr Index teams_per_thread = 4;

class Lister {
 public:
  Lister(const Request& request, const Device& device, bool swapped)
      : request_(swapped ? as_swapped(request) : request),
        device_(device),
        sizes_(simd_sizes[static_cast<int>(device.simd)]),
        bytes_(bytes_of(request.scalar)),
        parts_(is_complex_kind(request.scalar) ? 2 : 1),
        side_(sizes_.vector_bytes / bytes_),
        tallest_(sizes_.rows / parts_),
        slice_bytes_(slice_bytes(request)) {
    blank_.engine = Engine::simd;
    blank_.simd = device.simd;
    blank_.swapped = swapped;
    blank_.upper_only = request.upper_only;
    blank_.in_place = request.in_place;
  }

  [[nodiscard]] Variant usual_variant() const {
    const auto& [m, n, k, batch] = request_.shape;
    const bool thin = std::min(m, n) <= widest_thin;
    if (k <= deepest_small_k) return thin ? Variant::update : Variant::small_k;
    return thin ? Variant::inner_product : Variant::blocked;
  }

  /// With Variant::large_k, k is split even where that does not pay.
  [[nodiscard]] Plan panels(Variant variant) const {
    const auto& [m, n, k, batch] = request_.shape;
    Plan plan = blank_;
    plan.variant = variant;
    plan.size = static_cast<int>(SimdLoop::panels);
    // A thin product reads B once or twice, so the next block must fit the cache beside this one.
    const bool b_streams = m <= widest_thin && !request_.in_place;
    // Its rows are then streams, which need some length.
    const bool b_is_wide = n > widest_thin && !request_.b_along_k;
    plan.tile.k = even_size(k, b_streams && b_is_wide ? 64 : simd_run, 16);
    // Runs that are added to one sum must be few, so a long one needs a level between them and C.
    const bool long_sum = is_single_kind(request_.scalar) && ceil_div(k, plan.tile.k) > simd_run;
    plan.stages_c = long_sum && request_.most_workspace < 2 * slice_bytes_;
    const int room = b_streams       ? sizes_.block_bytes / 4
                     : plan.stages_c ? sizes_.block_bytes / 2
                                     : sizes_.block_bytes;
    const int across = simd_across * side_;
    const Index widest =
        std::max<Index>(room / bytes_ / (std::max(plan.tile.k, 16) + 1) / across, 1);
    plan.block_n = even_size(n, widest * across, across);
    split_k(plan, ceil_div(m, Index{2} * packing_rows) * ceil_div(n, plan.block_n),
            variant == Variant::large_k || long_sum);
    if (variant == Variant::blocked && plan.slices > 1) plan.variant = Variant::large_k;
    share_panels(plan);
    plan.nanoseconds = modelled_nanoseconds(plan, request_);
    return plan;
  }

  [[nodiscard]] Plan dots() const {
    const auto& [m, n, k, batch] = request_.shape;
    Plan plan = blank_;
    plan.variant = Variant::inner_product;
    plan.size = static_cast<int>(SimdLoop::dots);
    plan.tile = {even_size(m, widest_dots, tallest_), even_size(n, widest_dots, 1), 0};
    // Long enough to outweigh adding up the lanes, and short enough to stay in the cache.
    const int fitting = dots_bytes / bytes_ / (plan.tile.m + plan.tile.n);
    plan.tile.k = std::clamp(fitting / 64 * 64, std::min(simd_run, 2048 / bytes_), 4096 / bytes_);
    plan.block_n = plan.tile.n;
    const Index tiles = ceil_div(m, plan.tile.m) * ceil_div(n, plan.tile.n);
    split_k(plan, tiles, false);
    group_parts(plan);
    plan.nanoseconds = modelled_nanoseconds(plan, request_);
    return plan;
  }

 private:
  static int even_size(Index extent, Index most, Index unit) {
    return static_cast<int>(detail::even_size(extent, most, unit));
  }

  // In real multiply-adds, of which moving an element through memory is worth sixteen.
  [[nodiscard]] double work(Index m, Index n, Index k) const {
    return real(m) * real(n) * real(k) * parts_ * parts_ +
           16.0 * parts_ * (real(k) * real(m + n) + real(m) * real(n));
  }

  // A slice must be long enough to outweigh storing its sums and adding them.
  void split_k(Plan& plan, Index tiles, bool forced) const {
    const auto& [m, n, k, batch] = request_.shape;
    const Index shortest = std::clamp<Index>(32 * std::min(m, n), 256, 4096);
    const Index worthwhile =
        std::min(k / shortest, static_cast<Index>(std::min(work(m, n, k) / (8 * least_work), 1e9)));
    const Index most = std::max<Index>(request_.most_workspace / slice_bytes_, 1);
    const Index wanted =
        std::clamp<Index>(std::min(ceil_div(device_.multiprocessors, tiles * batch), worthwhile),
                          forced ? std::min<Index>(2, most) : 1, most);
    const Index runs = round_up(ceil_div(k, longest_run), wanted);
    const Index slice_k = runs == 1 ? k : round_up(ceil_div(k, runs), 16);
    plan.slice_k = static_cast<int>(slice_k);
    plan.slices = static_cast<int>(std::min(wanted, ceil_div(k, slice_k)));
    plan.passes = ceil_div(k, plan.slices * slice_k);
    plan.workspace_bytes = plan.slices > 1 ? plan.slices * slice_bytes_ : 0;
  }

  [[nodiscard]] Index wanted_teams(const Plan& plan) const {
    const auto& [m, n, k, batch] = request_.shape;
    const double all = work(m, n, plan.slice_k) * real(batch) * plan.slices;
    const Index most = device_.threads == 1 ? 1 : teams_per_thread * device_.threads;
    return static_cast<Index>(std::clamp(all / least_work, 1.0, real(most)));
  }

  // Whole blocks of columns cost nothing to share out, so rows are cut only if those are too few.
  void share_panels(Plan& plan) const {
    const auto& [m, n, k, batch] = request_.shape;
    const Index wanted = ceil_div(wanted_teams(plan), batch * plan.slices);
    const Index blocks = ceil_div(n, plan.block_n);
    const Index each = blocks < 8 * wanted ? 1 : ceil_div(blocks, wanted);
    plan.tile.n = static_cast<int>(
        std::min(n, std::min<Index>(each, largest_side / plan.block_n) * plan.block_n));
    const Index across = ceil_div(n, plan.tile.n) * batch * plan.slices;
    const auto height = [&, m = m](Index cuts) {
      return even_size(m,
                       std::clamp<Index>(round_up(ceil_div(m, cuts), tallest_),
                                         Index{2} * packing_rows, largest_side),
                       tallest_);
    };
    const auto time = [&, m = m](int rows) {
      return ceil_div(ceil_div(m, rows) * across, device_.threads) * (rows + packing_rows);
    };
    const Index fewest = each > 1 ? 1 : ceil_div(wanted, blocks);
    plan.tile.m = height(fewest);
    // A few more cuts may fill the last wave of teams.
    for (Index cuts = fewest + 1; cuts < fewest + 4 && wanted > 1; ++cuts) {
      if (time(height(cuts)) < time(plan.tile.m)) plan.tile.m = height(cuts);
    }
    if (request_.in_place && plan.swapped) plan.tile.m = height(1);
    group_parts(plan);
  }

  // Starting a team takes longer than a small part.
  void group_parts(Plan& plan) const {
    const auto& [m, n, k, batch] = request_.shape;
    const Index parts = ceil_div(m, plan.tile.m) * ceil_div(n, plan.tile.n) * batch * plan.slices;
    if (parts > most_teams) return;
    const auto each = static_cast<Index>(least_work / work(plan.tile.m, plan.tile.n, plan.slice_k));
    plan.parts_per_team = static_cast<int>(std::clamp<Index>(each, 1, parts));
    plan.teams = static_cast<int>(ceil_div(parts, plan.parts_per_team));
  }

  Request request_;  // as the kernel takes it
  const Device& device_;
  const SimdSizes& sizes_;
  int bytes_, parts_;
  int side_;     // the scalars in a vector
  int tallest_;  // a micro-kernel's rows
  Index slice_bytes_;
  Plan blank_;
};

// A team copies what it reads of V before it writes there, so it must take its lines of V whole.
bool works_in_place(const Plan& plan, const Shape& shape) {
  return plan.tile.k >= shape.k && plan.slices == 1 &&
         (plan.swapped ? plan.tile.m : plan.block_n) >= shape.n;
}

}  // namespace

std::vector<Plan> simd_plans(const Request& request, const Device& device, bool exhaustive) {
  std::vector<Plan> plans;
  if (device.simd == Simd::none || request.runs > 1 || is_interleaved(request)) return plans;
  // Entering a main loop would take longer than the small-batch kernel takes for such a product.
  const auto& [m, n, k, batch] = request.shape;
  if (!exhaustive && batch > 1 && real(m) * real(n) * real(k + 2) < 100) return plans;
  const auto offer = [&](const Plan& plan) {
    if (plan.teams > 0 && (!request.in_place || works_in_place(plan, request.shape)))
      plans.push_back(plan);
  };
  for (const bool swapped : {false, true}) {
    const Lister lister(request, device, swapped);
    const Variant usual = lister.usual_variant();
    offer(lister.panels(usual));
    if (exhaustive) {
      const Plan split = lister.panels(Variant::large_k);
      if (split.slices > 1) offer(split);
    }
    const bool tall = request.upper_only ? !swapped : swapped == (m < n);
    if (tall && !request.in_place) offer(lister.dots());
  }
  return plans;
}

}  // namespace oblong::detail
