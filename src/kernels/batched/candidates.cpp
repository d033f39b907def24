#include <algorithm>
#include <limits>

#include "kernels/batched/spec.hpp"
#include "kernels/common/planning/cost_model.hpp"

namespace oblong::detail {
namespace {

// Beyond this, a contiguous matrix fills the other kernels' tiles.
constexpr Index widest_small = 64;

struct Candidate : BatchedSpec::Params {
  Tile tile;
};

class Lister {
 public:
  Lister(const Request& request, const Device& device, int config, Sink<BatchedSpec::Params>& sink)
      : request_(request),
        sink_(sink),
        team_(batch_configs[config]),
        resources_(batch_resources(is_cpu(device), team_, request.scalar)),
        bytes_(bytes_of(request.scalar)),
        cells_(batch_shared_bytes(is_cpu(device)) / bytes_),
        blank_{config,
               1,
               2,
               {request.a_along_k, request.a_along_batch, request.a_shared},
               {request.b_along_k, request.b_along_batch, request.b_shared},
               {!request.c_down, request.c_along_batch}} {}

  // As many whole matrices as the threads take and, where the batch is the fastest index, also more
  // of them in smaller blocks.
  void list() const {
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
    Candidate plan{blank_, block_for(team_.threads / matrices)};
    plan.matrices = matrices;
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

  [[nodiscard]] int cells(const Candidate& plan, const SubtensorOrder& order, int lines,
                          int depth) const {
    return lay_out_subtensor(order, plan.matrices, lines, depth, bytes_).cells;
  }
  [[nodiscard]] bool c_fits(const Candidate& plan) const {
    return plan.c_order.along_batch ||
           cells(plan, plan.c_order, plan.tile.m, plan.tile.n) <= cells_;
  }
  [[nodiscard]] bool inputs_fit(const Candidate& plan, int stages) const {
    const auto [rows, cols, depth] = plan.tile;
    return stages *
               (cells(plan, plan.a_order, rows, depth) + cells(plan, plan.b_order, cols, depth)) <=
           cells_;
  }

  void offer_chunks(Candidate plan, int stages) const {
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

  void offer(const Candidate& candidate) const {
    Decomposition plan{BatchedSpec::variant, candidate.tile, {candidate.tile.m, candidate.tile.n}};
    plan.teams = batch_grid(request_.shape, plan.block, candidate.matrices).count;
    plan.resources = resources_;
    plan.slice_k = static_cast<int>(request_.shape.k);
    sink_.offer(plan, candidate);
  }

  const Request& request_;
  Sink<BatchedSpec::Params>& sink_;
  const BatchConfig& team_;
  Resources resources_;
  int bytes_, cells_;
  BatchedSpec::Params blank_;
};

}  // namespace

void BatchedSpec::candidates(const Request& request, const Device& device, const Costs& /*costs*/,
                             Sink<Params>& sink) {
  const auto& [m, n, k, batch] = request.shape;
  const Index deepest = is_single_kind(request.scalar) ? deepest_small_batch : longest_accumulation;
  if (request.alternate || batch == 1 || k > deepest) return;
  if (!is_interleaved(request) && std::min(m, n) > widest_small) return;
  for (int config = 0; config < batch_config_count(is_cpu(device), request.scalar); ++config)
    Lister(request, device, config, sink).list();
}

}  // namespace oblong::detail
