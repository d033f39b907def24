// All that decides the order of a sum is chosen without regard to the number of threads. They only
// decide which team takes which of C's elements.
#include "kernels/simd/spec.hpp"

#include <algorithm>

#include "kernels/common/planning/cost_model.hpp"
#include "kernels/simd/work_tile.hpp"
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

// In place, scratch holds the sums of enough rows of V if there are at most so many in each.
constexpr int widest_staged = 128;

struct Candidate : Decomposition, SimdSpec::Params {};

bool has_narrow_input(const Request& request) {
  return request.formats.a == Format::narrow || request.formats.b == Format::narrow;
}

bool takes_small_loop(const Request& request) {
  const auto& [m, n, k, batch] = request.shape;
  if (request.in_place || has_narrow_input(request)) return false;
  const bool all_interleaved =
      request.a_along_batch && request.b_along_batch && request.c_along_batch;
  const bool tiny = batch > 1 && std::max(m, n) <= (all_interleaved ? 8 : 4) && k <= 16;
  // The dot products suit a deep batch of one or two vectors better.
  const bool has_rows = batch == 1 || std::min(m, n) > 2 || k <= 8;
  const Index least = batch == 1 ? 1 : 2;
  return tiny || (!is_interleaved(request) && has_rows &&
                  SimdSpec::is_small(std::max(m, least), std::max(n, least), std::max(k, least),
                                     request.scalar));
}

class Lister {
 public:
  Lister(const Request& request, const Device& device)
      : request_(request),
        device_(device),
        sizes_(simd_sizes[static_cast<int>(device.simd)]),
        bytes_(bytes_of(request.scalar)),
        reals_(is_complex_kind(request.scalar) ? 2 : 1),
        side_(sizes_.vector_bytes / bytes_),
        tallest_(sizes_.rows / reals_),
        slice_bytes_(slice_bytes(request)) {
    blank_.simd = device.simd;
    blank_.in_place = request.in_place;
    blank_.thread_scratch_bytes = sizeof(SimdScratch);
  }

  [[nodiscard]] Variant usual_variant() const {
    const auto& [m, n, k, batch] = request_.shape;
    const bool thin = std::min(m, n) <= widest_thin;
    if (k <= deepest_small_k) return thin ? variants::update : variants::small_k;
    return thin ? variants::inner_product : variants::blocked;
  }

  /// With variants::large_k, k is split even where that does not pay.
  [[nodiscard]] Candidate panels(Variant variant) const {
    const auto& [m, n, k, batch] = request_.shape;
    Candidate plan = blank_;
    plan.variant = variant;
    plan.loop = SimdLoop::panels;
    // A thin product reads B once or twice, so the next block must fit the cache beside this one.
    const bool b_streams = m <= widest_thin && !request_.in_place;
    // Its rows are then streams, which need some length.
    const bool b_is_wide = n > widest_thin;
    const int across = simd_across * side_;
    // Short ones are read in one pass only if a block holds them whole.
    const Index fitting = sizes_.block_bytes / 4 / bytes_ / round_up(n, across) - 1;
    const Index depth = b_is_wide ? 64 : std::clamp<Index>(fitting / 16 * 16, 64, simd_kc);
    plan.tile.k = even_size(k, b_streams && !request_.b_along_k ? depth : simd_kc, 16);
    // Partial sums that are added to one sum must be few, so a long one needs a level between them
    // and C.
    const bool long_sum = is_single_kind(request_.scalar) && ceil_div(k, plan.tile.k) > simd_kc;
    const bool stages_c = (long_sum && request_.most_workspace < 2 * slice_bytes_) ||
                          (request_.in_place && k > plan.tile.k);
    const int room = b_streams                                          ? sizes_.block_bytes / 4
                     : stages_c || request_.formats.b == Format::narrow ? sizes_.block_bytes / 2
                                                                        : sizes_.block_bytes;
    const Index widest =
        std::max<Index>(room / bytes_ / (std::max(plan.tile.k, 16) + 1) / across, 1);
    plan.block_n = even_size(n, widest * across, across);
    if (stages_c) {
      if (has_narrow_input(request_)) return blank_;
      plan.staged_cols =
          owns_rows() ? static_cast<int>(std::min<Index>(n, widest_staged)) : plan.block_n;
    }
    choose_slices(plan, ceil_div(m, Index{2} * packing_rows) * ceil_div(n, plan.block_n),
                  variant == variants::large_k || long_sum);
    if (variant == variants::blocked && plan.slices > 1) plan.variant = variants::large_k;
    share_panels(plan);
    return plan;
  }

  /// A work tile is a whole product.
  [[nodiscard]] Candidate small() const {
    const auto& [m, n, k, batch] = request_.shape;
    Candidate plan = blank_;
    plan.variant = usual_variant();
    plan.loop = SimdLoop::small;
    plan.tile = {static_cast<int>(m), static_cast<int>(n), static_cast<int>(k)};
    plan.block = {plan.tile.m, plan.tile.n};
    plan.slice_k = plan.tile.k;
    plan.thread_scratch_bytes = 0;
    if (batch > most_teams) return plan;
    // An interleaved batch's vectors must start at the same matrices on any number of threads.
    plan.tiles_per_team = static_cast<int>(
        round_up(ceil_div(batch, wanted_teams(plan)), is_interleaved(request_) ? side_ : 1));
    plan.teams = ceil_div(batch, plan.tiles_per_team);
    return plan;
  }

  [[nodiscard]] Candidate dots() const {
    const auto& [m, n, k, batch] = request_.shape;
    Candidate plan = blank_;
    plan.variant = variants::inner_product;
    plan.loop = SimdLoop::dots;
    plan.tile = {even_size(m, widest_dots, tallest_), even_size(n, widest_dots, 1), 0};
    // Long enough to outweigh adding up the lanes, and short enough to stay in the cache.
    const int fitting = dots_bytes / bytes_ / (plan.tile.m + plan.tile.n);
    plan.tile.k = std::clamp(fitting / 64 * 64, std::min(simd_kc, 2048 / bytes_), 4096 / bytes_);
    plan.block_n = plan.tile.n;
    const Index tiles = ceil_div(m, plan.tile.m) * ceil_div(n, plan.tile.n);
    choose_slices(plan, tiles, false);
    group_tiles(plan);
    return plan;
  }

 private:
  // In place, and the way round in which V is A.
  [[nodiscard]] bool owns_rows() const { return request_.in_place && !request_.alternate; }

  static int even_size(Index extent, Index most, Index unit) {
    return static_cast<int>(detail::even_size(extent, most, unit));
  }

  // In real multiply-adds, of which moving an element through memory is worth sixteen.
  [[nodiscard]] double work(Index m, Index n, Index k) const {
    return real(m) * real(n) * real(k) * reals_ * reals_ +
           16.0 * reals_ * (real(k) * real(m + n) + real(m) * real(n));
  }

  // A slice must be long enough to outweigh storing its sums and adding them.
  void choose_slices(Candidate& plan, Index tiles, bool forced) const {
    const auto& [m, n, k, batch] = request_.shape;
    const Index shortest = std::clamp<Index>(32 * std::min(m, n), 256, 4096);
    const Index worthwhile =
        std::min(k / shortest, static_cast<Index>(std::min(work(m, n, k) / (8 * least_work), 1e9)));
    const Index most =
        request_.in_place ? 1 : std::max<Index>(request_.most_workspace / slice_bytes_, 1);
    const Index wanted =
        std::clamp<Index>(std::min(ceil_div(device_.multiprocessors, tiles * batch), worthwhile),
                          forced ? std::min<Index>(2, most) : 1, most);
    const Index accumulations = round_up(ceil_div(k, longest_accumulation), wanted);
    split_k(plan, k, accumulations == 1 ? k : round_up(ceil_div(k, accumulations), 16), wanted);
  }

  [[nodiscard]] Index wanted_teams(const Candidate& plan) const {
    const auto& [m, n, k, batch] = request_.shape;
    const double all = work(m, n, plan.slice_k) * real(batch) * plan.slices;
    const Index most = device_.threads == 1 ? 1 : teams_per_thread * device_.threads;
    return static_cast<Index>(std::clamp(all / least_work, 1.0, real(most)));
  }

  // Whole blocks of columns cost nothing to share out, so rows are cut only if those are too few.
  void share_panels(Candidate& plan) const {
    const auto& [m, n, k, batch] = request_.shape;
    const Index wanted = ceil_div(wanted_teams(plan), batch * plan.slices);
    const Index blocks = ceil_div(n, plan.block_n);
    const Index each = owns_rows() ? blocks : blocks < 8 * wanted ? 1 : ceil_div(blocks, wanted);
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
    const Index fewest = owns_rows() ? wanted : each > 1 ? 1 : ceil_div(wanted, blocks);
    plan.tile.m = height(fewest);
    // A few more cuts may fill the last wave of teams.
    for (Index cuts = fewest + 1; cuts < fewest + 4 && wanted > 1; ++cuts) {
      if (time(height(cuts)) < time(plan.tile.m)) plan.tile.m = height(cuts);
    }
    if (request_.in_place && request_.alternate) plan.tile.m = height(1);
    group_tiles(plan);
  }

  // Starting a team takes longer than a small work tile.
  void group_tiles(Candidate& plan) const {
    plan.block = {plan.tile.m, plan.tile.n};
    const Index tiles = TileGrid(request_.shape, plan.block).count * plan.slices;
    if (tiles > most_teams) return;
    const auto each = static_cast<Index>(least_work / work(plan.tile.m, plan.tile.n, plan.slice_k));
    plan.tiles_per_team = static_cast<int>(std::clamp<Index>(each, 1, tiles));
    plan.teams = ceil_div(tiles, plan.tiles_per_team);
  }

  const Request& request_;
  const Device& device_;
  const SimdSizes& sizes_;
  int bytes_, reals_;
  int side_;     // the scalars in a vector
  int tallest_;  // a microkernel's rows
  Index slice_bytes_;
  Candidate blank_{};
};

}  // namespace

void SimdSpec::candidates(const Request& request, const Device& device, const Costs& /*costs*/,
                          Sink<Params>& sink) {
  if (device.simd == Simd::none) return;
  const bool exhaustive = sink.search().exhaustive;
  const auto offer = [&](const Candidate& plan) {
    if (plan.teams > 0) sink.offer(plan, plan);
  };
  const Lister lister(request, device);
  if (takes_small_loop(request)) {
    if (!request.alternate) offer(lister.small());
    if (!exhaustive) return;
  }
  if (is_interleaved(request)) return;
  offer(lister.panels(lister.usual_variant()));
  if (exhaustive) {
    const Candidate split = lister.panels(variants::large_k);
    if (split.slices > 1) offer(split);
  }
  const bool tall = request.upper_only ? !request.alternate : is_tall(request);
  if (tall && !request.in_place) offer(lister.dots());
}

// A team copies what it reads of V before it writes there, so it must take its lines of V whole.
bool SimdSpec::works_in_place(const Decomposition& plan, const Params& params,
                              const Request& request) {
  const auto& [m, n, k, batch] = request.shape;
  if (params.staged_cols > 0)
    return plan.passes == 1 && (request.alternate ? m : n) <= widest_staged;
  return plan.tile.k >= k && plan.slices == 1 &&
         (request.alternate ? plan.tile.m >= m : params.block_n >= n);
}

void SimdSpec::explain(const Decomposition& plan, const Params& params, const Shape& /*shape*/,
                       Explanation& explanation) {
  explanation.vectors = simd_sizes[static_cast<int>(params.simd)].name;
  std::string& reason = explanation.reason;
  if (params.loop == SimdLoop::small) {
    reason = "the operands fit the first caches, so they are read where they lie";
  } else if (plan.variant == variants::inner_product) {
    reason = std::string("C is thin, so the long operands are read once, where they lie") +
             and_split_k(plan);
  } else if (plan.variant == variants::small_k) {
    reason = small_k_reason;
  } else if (plan.variant == variants::update) {
    reason = update_reason;
  } else if (plan.variant == variants::large_k) {
    reason = "C is too small for the threads of a large machine, so k is split over teams";
  } else {
    reason = "C is large, so blocks of one operand stay in the cache while the other passes";
  }
}

}  // namespace oblong::detail
