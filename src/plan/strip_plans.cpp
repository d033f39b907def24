#include "plan/strip_plans.hpp"

#include <algorithm>
#include <iterator>

#include "plan/model.hpp"
#include "plan/strips.hpp"
#include "problem/even_size.hpp"

namespace oblong::detail {
namespace {

// Teams that take turns at a block's strips run together, and so write the sectors that their
// strips share at about one time.
constexpr int largest_crew = 64;
// A team's sums are in double at least, so only its indices limit a slice.
constexpr Index longest_slice = Index{1} << 24;

// Each block starts on a sector.
int even_width(Index extent, int widest) { return static_cast<int>(even_size(extent, widest, 8)); }

class Lister {
 public:
  Lister(const Request& request, const Device& device, Engine engine, bool swapped,
         std::vector<Plan>& plans)
      : request_(swapped ? as_swapped(request) : request),
        device_(device),
        plans_(plans),
        dmma_(engine == Engine::dmma),
        cells_(strip_bytes(dmma_) / bytes_of(request.scalar)),
        slice_bytes_(slice_bytes(request)) {
    blank_.engine = engine;
    blank_.swapped = swapped;
    blank_.in_runs = request.runs > 1;
    blank_.upper_only = request.upper_only;
  }

  template <std::size_t Sizes>
  void list_updates(const StripTeam (&teams)[Sizes]) const {
    const auto& [m, n, k, batch] = request_.shape;
    if ((m < 16 && m < n) || blank_.in_runs) return;
    const int widest = widest_update(dmma_, request_.scalar);
    for (int size = 0; size < static_cast<int>(Sizes); ++size) {
      const int depth = teams[size].size;
      if (k > depth || (Sizes > 1 && depth > 16 && k <= depth / 2)) continue;
      list_updates(teams[size], size, even_width(n, widest));
      if (dmma_ && n > widest / 2) list_updates(teams[size], size, even_width(n, widest / 2));
    }
  }

  template <std::size_t Sizes>
  void list_inner_products(const StripTeam (&teams)[Sizes]) const {
    const auto& [m, n, k, batch] = request_.shape;
    if (blank_.in_runs ? blank_.swapped : blank_.swapped ? m <= n : m < n) return;
    for (int size = 0; size < static_cast<int>(Sizes); ++size) {
      const Tile largest = largest_inner_tile(dmma_, request_.scalar, teams[size]);
      // One warp of the next size takes such a C whole, and reads each strip only once.
      const bool just_over = dmma_ && m > largest.m / 2 && m <= largest.m;
      if ((n > largest.n || just_over) && size + 1 < static_cast<int>(Sizes)) continue;
      Plan plan = blank_;
      plan.variant = Variant::inner_product;
      plan.size = size;
      plan.tile = {even_width(m, largest.m), even_width(n, largest.n), 0};
      // So that each tile is on the diagonal or wholly off it.
      if (blank_.in_runs) plan.tile.n = even_width(n, largest.m);
      plan.one_input = (blank_.in_runs ? request_.upper_only : request_.one_input) &&
                       plan.tile.m == m && plan.tile.n == n;
      plan.tile.k = strip_length(dmma_, cells_, plan.tile.m, plan.one_input ? 0 : plan.tile.n);
      const StripTeam& team = teams[size];
      plan.needs =
          strip_needs(dmma_, team.threads,
                      dmma_ ? team.per_multiprocessor : fma_inner_occupancy(team, request_.scalar));
      list_slices(plan, team);
    }
  }

  void list_triangle() const {
    const auto& [m, n, k, batch] = request_.shape;
    if (!request_.upper_only || blank_.swapped || request_.scalar != ScalarKind::float64 ||
        m <= 32 || m > triangle_teams[1].size)
      return;
    const Index steps = triangle_steps(request_);
    if (steps > most_teams) return;
    Plan plan = blank_;
    plan.variant = Variant::inner_product;
    const int size = m > triangle_teams[0].size ? 1 : 0;
    plan.size = first_triangle + size;
    plan.tile = {static_cast<int>(m), static_cast<int>(n), triangle_step};
    plan.one_input = plan.in_runs = true;
    plan.needs = triangle_needs(triangle_teams[size]);
    const Index most_slices =
        std::clamp<Index>(request_.most_workspace / slice_bytes_, 1, device_.multiprocessors);
    for (const Index slices : {Index{1}, std::min(most_slices, ceil_div(steps, 16))}) {
      plan.slices = static_cast<int>(slices);
      plan.slice_k = static_cast<int>(std::min(ceil_div(k, slices), longest_slice));
      plan.workspace_bytes = slices > 1 ? slices * slice_bytes_ : 0;
      offer(plan, triangle_teams[size], slices);
    }
  }

  void list_vectors() const {
    const auto& [m, n, k, batch] = request_.shape;
    if (blank_.in_runs || request_.in_place || (blank_.swapped ? m <= n : m < n)) return;
    Plan plan = blank_;
    plan.variant = Variant::vectors;
    plan.size = n > 1 ? 1 : 0;
    const StripTeam& team = vector_teams[plan.size];
    plan.needs = vector_needs(team, request_.scalar);
    // So many threads read neighbours in memory.
    for (const int together : {16, 32, 64}) {
      plan.crew = request_.a_along_k ? together : team.threads / together;
      plan.tile = {even_width(m, team.threads / plan.crew * vector_rows), team.size,
                   plan.crew * vector_depth(bytes_of(request_.scalar))};
      list_slices(plan, team);
    }
  }

 private:
  void list_updates(const StripTeam& team, int size, int width) const {
    const auto& [m, n, k, batch] = request_.shape;
    const auto depth = static_cast<int>(k);
    const int longest =
        strip_length(dmma_, cells_ - resident_cells(dmma_, depth, width), depth, width);
    Plan plan = blank_;
    plan.variant = Variant::update;
    plan.size = size;
    plan.tile = {static_cast<int>(round_up(even_width(m, longest), dmma_ ? 16 : 8)), width, depth};
    plan.slice_k = depth;
    plan.needs = strip_needs(dmma_, team.threads, team.per_multiprocessor);
    const Index strips = ceil_div(m, plan.tile.m);
    for (int each = 1; each <= 8 && each < 2 * strips; each *= 2) {
      // Where C runs across the strips, it is the teams side by side that share sectors.
      const Index members = ceil_div(strips, each);
      const Index crews = ceil_div(members, request_.c_down || width == n ? largest_crew : 1);
      plan.tiles_per_panel = each;
      plan.crew = static_cast<int>(ceil_div(members, crews));
      offer(plan, team, ceil_div(members, plan.crew) * plan.crew * ceil_div(n, width) * batch);
    }
  }

  void list_slices(Plan plan, const StripTeam& team) const {
    const auto& [m, n, k, batch] = request_.shape;
    const Index tiles = ceil_div(m, plan.tile.m) * ceil_div(n, plan.tile.n) * batch;
    const Index wave = Index{resident_teams(plan.needs, device_.limits)} * device_.multiprocessors;
    const Index most_slices =
        std::clamp<Index>(request_.most_workspace / slice_bytes_, 1, ceil_div(k, 16));
    Index tried = 0;
    for (const Index teams : {Index{0}, wave * 3 / 4, wave, 2 * wave,
                              plan.variant == Variant::vectors ? 8 * wave : 2 * wave}) {
      const Index wanted = std::clamp<Index>(teams / tiles, 1, most_slices);
      if (wanted == tried) continue;
      tried = wanted;
      const Index slice_k = std::min(round_up(ceil_div(k, wanted), 16), longest_slice);
      const Index slices = std::min(wanted, ceil_div(k, slice_k));
      plan.slice_k = static_cast<int>(slice_k);
      plan.slices = static_cast<int>(slices);
      plan.passes = ceil_div(k, slices * slice_k);
      plan.workspace_bytes = slices > 1 ? slices * slice_bytes_ : 0;
      offer(plan, team, tiles * slices);
    }
  }

  void offer(Plan plan, StripTeam team, Index teams) const {
    team.per_multiprocessor = resident_teams(plan.needs, device_.limits);
    if (team.per_multiprocessor == 0 || teams > most_teams) return;
    plan.teams = static_cast<int>(teams);
    plan.nanoseconds = modelled_nanoseconds(plan, team, request_, device_);
    plans_.push_back(plan);
  }

  Request request_;  // as the kernel takes it
  const Device& device_;
  std::vector<Plan>& plans_;
  bool dmma_;
  int cells_;
  Index slice_bytes_;
  Plan blank_;
};

}  // namespace

std::vector<Plan> strip_plans(const Request& request, const Device& device, Hardware hardware,
                              bool exhaustive) {
  std::vector<Plan> plans;
  for (const bool swapped : {false, true}) {
    const Engine engine = hardware == Hardware::host ? Engine::host_fma : Engine::gpu_fma;
    const Lister portable(request, device, engine, swapped, plans);
    const bool few = std::min(request.shape.m, request.shape.n) <= 2;
    if (hardware != Hardware::host && (few || exhaustive)) portable.list_vectors();
    if (takes_dmma(hardware)) {
      const Lister dmma(request, device, Engine::dmma, swapped, plans);
      dmma.list_updates(dmma_update_teams);
      dmma.list_inner_products(dmma_inner_teams);
      dmma.list_triangle();
      // An instruction of the tensor cores would be nearly all padding.
      if (request.shape.k <= 2) portable.list_updates(fma_update_teams);
    } else {
      portable.list_updates(fma_update_teams);
      portable.list_inner_products(fma_inner_teams);
    }
  }
  return plans;
}

}  // namespace oblong::detail
