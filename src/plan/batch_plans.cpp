#include "plan/batch_plans.hpp"

#include <algorithm>
#include <iterator>
#include <limits>

#include "plan/model.hpp"

namespace oblong::detail {
namespace {

// Beyond this, a matrix that lies in one piece fills the other kernels' tiles.
constexpr Index widest_small = 64;

class Lister {
 public:
  Lister(const Request& request, const Device& device, int size, std::vector<Plan>& plans)
      : request_(request),
        device_(device),
        team_(batch_teams[size]),
        plans_(plans),
        bytes_(bytes_of(request.scalar)),
        cells_(box_bytes(device.hardware == Hardware::host) / bytes_) {
    blank_.variant = Variant::small_batch;
    blank_.engine = device.hardware == Hardware::host ? Engine::host_fma : Engine::gpu_fma;
    blank_.size = size;
    blank_.needs = batch_needs(device.hardware == Hardware::host, team_, request.scalar);
    blank_.slice_k = static_cast<int>(request.shape.k);
    blank_.a_order = {request.a_along_k, request.a_along_batch, request.a_shared};
    blank_.b_order = {request.b_along_k, request.b_along_batch, request.b_shared};
    blank_.c_order = {!request.c_down, request.c_along_batch};
  }

  // As many whole matrices as the threads take and, where the batch is the fastest index, also more
  // of them in smaller blocks.
  void list() const {
    if (resident_teams(blank_.needs, device_.limits) == 0) return;
    const auto& [m, n, k, batch] = request_.shape;
    const Index squares = ceil_div(m, team_.rows) * ceil_div(n, team_.cols);
    const auto whole = static_cast<int>(std::clamp<Index>(team_.threads / squares, 1, batch));
    if (!is_interleaved(request_)) return list(whole);
    for (int matrices = std::min(sector_bytes / bytes_, whole * 64);
         matrices <= std::max(whole, 256 / bytes_); matrices *= 2) {
      if (2 * matrices > whole || 2 * matrices * bytes_ > 256) list(matrices);
    }
  }

 private:
  void list(int matrices) const {
    Plan plan = blank_;
    plan.matrices = matrices;
    plan.tile = block_for(team_.threads / matrices);
    while (!c_fits(plan)) {
      plan.matrices > 1 ? plan.matrices = fewer(plan.matrices)
                        : plan.tile.m = static_cast<int>(ceil_div(plan.tile.m, 2));
    }
    const auto k = static_cast<int>(request_.shape.k);
    plan.tile.k = k;
    if (k <= deepest_chunk && inputs_fit(plan, 1)) return offer(plan);
    for (int stages = 2; stages <= 3; ++stages) offer_chunks(plan, stages);
    if (k > deepest_chunk || is_interleaved(request_)) return;
    while (plan.matrices > 0 && !inputs_fit(plan, 1)) plan.matrices = fewer(plan.matrices);
    if (plan.matrices > 0) offer(plan);
  }

  // Multiples of four keep each team's first matrix aligned.
  static int fewer(int matrices) { return matrices > 8 ? (matrices - 1) / 4 * 4 : matrices - 1; }

  // The block of at most `squares` with which the inputs are read least.
  [[nodiscard]] Tile block_for(int squares) const {
    const auto& [m, n, k, batch] = request_.shape;
    Tile best{};
    double least = std::numeric_limits<double>::infinity();
    for (Index down = std::min<Index>(squares, ceil_div(m, team_.rows)); down > 0; --down) {
      const Index row_blocks = ceil_div(m, down * team_.rows);
      const Index col_blocks = ceil_div(n, squares / down * team_.cols);
      const double read = real(m) * real(col_blocks) + real(n) * real(row_blocks);
      if (read >= least) continue;
      least = read;
      best = {static_cast<int>(ceil_div(m, row_blocks)), static_cast<int>(ceil_div(n, col_blocks)),
              0};
    }
    return best;
  }

  [[nodiscard]] int cells(const Plan& plan, const BoxOrder& order, int lines, int depth) const {
    return lay_out_box(order, plan.matrices, lines, depth, bytes_).cells;
  }
  [[nodiscard]] bool c_fits(const Plan& plan) const {
    return plan.c_order.along_batch ||
           cells(plan, plan.c_order, plan.tile.m, plan.tile.n) <= cells_;
  }
  [[nodiscard]] bool inputs_fit(const Plan& plan, int stages) const {
    const auto [rows, cols, depth] = plan.tile;
    return stages *
               (cells(plan, plan.a_order, rows, depth) + cells(plan, plan.b_order, cols, depth)) <=
           cells_;
  }

  void offer_chunks(Plan plan, int stages) const {
    plan.stages = stages;
    const Index k = request_.shape.k;
    int& depth = plan.tile.k;
    for (depth = static_cast<int>(std::min<Index>(k, deepest_chunk)); depth > 0; --depth) {
      if (!inputs_fit(plan, stages)) continue;
      // Adding up many chunks would cost a float sum its accuracy.
      if (is_single_kind(request_.scalar) && k > Index{128} * depth) return;
      return offer(plan);
    }
  }

  void offer(Plan plan) const {
    const auto& [m, n, k, batch] = request_.shape;
    const Index teams =
        ceil_div(batch, plan.matrices) * ceil_div(m, plan.tile.m) * ceil_div(n, plan.tile.n);
    if (teams > most_teams) return;
    plan.teams = static_cast<int>(teams);
    plan.nanoseconds = modelled_nanoseconds(plan, team_, request_, device_);
    plans_.push_back(plan);
  }

  const Request& request_;
  const Device& device_;
  const BatchTeam& team_;
  std::vector<Plan>& plans_;
  int bytes_, cells_;
  Plan blank_;
};

}  // namespace

std::vector<Plan> batch_plans(const Request& request, const Device& device) {
  std::vector<Plan> plans;
  const auto& [m, n, k, batch] = request.shape;
  if (batch == 1 || k > (is_single_kind(request.scalar) ? deepest_small_batch : longest_run))
    return plans;
  if (!is_interleaved(request) && std::min(m, n) > widest_small) return plans;
  const int sizes = batch_sizes(device.hardware == Hardware::host, request.scalar);
  for (int size = 0; size < sizes; ++size) Lister(request, device, size, plans).list();
  return plans;
}

}  // namespace oblong::detail
