// A team takes the same block of several matrices. Their inputs pass through shared memory, whole
// or in a pipeline of chunks of k, and the accumulators stay in registers.
#include "arch/reads.hpp"
#include "kernels/batched/main_loop.hpp"
#include "kernels/batched/spec.hpp"
#include "kernels/common/compile.hpp"

namespace oblong::detail {
namespace {

// What the host works out for all teams.
template <class Scalar>
struct BatchJob {
  struct Staged {
    SubtensorLayout layout;
    Subtensor<Scalar> subtensor;
  };

  BatchJob(const Problem<Scalar>& p, const Decomposition& plan, const BatchedSpec::Params& params,
           int threads)
      : problem(p),
        tile(plan.tile),
        stages(params.stages),
        lanes{Divisor(params.matrices),
              Divisor(static_cast<int>(ceil_div(tile.m, batch_configs[params.config].rows))),
              Divisor(static_cast<int>(ceil_div(tile.n, batch_configs[params.config].cols))),
              params.c_order.along_batch},
        row_blocks(static_cast<unsigned>(TileGrid(p.shape, plan.block).down)),
        col_blocks(static_cast<unsigned>(TileGrid(p.shape, plan.block).across)),
        a(stage(p.a, params.a_order, p.shape.m, tile.m, p.shape.k, tile.k, threads)),
        b(stage(p.b, params.b_order, p.shape.n, tile.n, p.shape.k, tile.k, threads)) {
    if (lanes.along_batch) return;
    const Index elements = p.shape.m * p.shape.n;
    c_is_dense = tile.m == p.shape.m && tile.n == p.shape.n && p.c.batch_stride >= elements &&
                 p.c.batch_stride <= 2 * elements;
    c = stage({p.c.data, p.c.row_stride, p.c.col_stride, p.c.batch_stride}, params.c_order,
              p.shape.m, tile.m, p.shape.n, tile.n, threads);
  }

  [[nodiscard]] Staged stage(const Input<Scalar>& x, const SubtensorOrder& order, Index all_lines,
                             int lines, Index all_k, int depth, int threads) const {
    const int matrices = order.shared ? 1 : lanes.matrices.value();
    const SubtensorLayout layout = lay_out_subtensor(order, matrices, lines, depth, sizeof(Scalar));
    return {layout,
            Subtensor<Scalar>(x.data,
                              {{{problem.shape.batch, x.batch_stride, matrices, layout.matrix_step},
                                {all_lines, x.line_stride, lines, layout.line_step},
                                {all_k, x.k_stride, depth, layout.k_step}}},
                              threads)};
  }

  Problem<Scalar> problem;
  Tile tile;
  int stages;
  BatchLanes lanes;
  unsigned row_blocks, col_blocks;
  Staged a, b, c{};
  /// Whether a team's part of C is whole matrices with little between them.
  bool c_is_dense = false;
  /// Made here, it stays in constant memory. Made in the kernel, it would take registers.
  LinearCombination<Scalar> epilogue = epilogue_of(problem);
};

template <class Scalar, int Config, bool Host>
struct SmallBatch {
  static constexpr BatchConfig size = batch_configs[Config];
  static constexpr int threads = Host ? 1 : size.threads;
  static constexpr Resources resources = batch_resources(Host, size, kind_of<Scalar>);
  using Loop = FmaSmallBatch<Scalar, size.rows, size.cols, size.threads, threads>;
  struct SharedStorage {
    alignas(128) Scalar cells[batch_shared_bytes(Host) / sizeof(Scalar)];
  };

  BatchJob<Scalar> job;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    Scalar* cells = shared_storage<SharedStorage>(team).cells;
    const Problem<Scalar>& p = job.problem;
    const int rank = team.team_rank();
    auto group = static_cast<unsigned>(team.league_rank());
    Index row = 0;
    Index col = 0;
    if (job.row_blocks * job.col_blocks > 1) {
      row = Index{group % job.row_blocks} * job.tile.m;
      col = Index{group / job.row_blocks % job.col_blocks} * job.tile.n;
      group /= job.row_blocks * job.col_blocks;
    }
    const Index first = Index{group} * job.lanes.matrices.value();
    const SubtensorCounts block{
        static_cast<int>(lesser<Index>(job.lanes.matrices.value(), p.shape.batch - first)),
        static_cast<int>(lesser<Index>(job.tile.m, p.shape.m - row)),
        static_cast<int>(lesser<Index>(job.tile.n, p.shape.n - col))};
    const Scalar* a = p.a.data + first * p.a.batch_stride + row * p.a.line_stride;
    const Scalar* b = p.b.data + first * p.b.batch_stride + col * p.b.line_stride;

    if (!Host && job.c_is_dense && job.epilogue.reads_source())
      prefetch_c(first, block.first, rank);

    Loop loop(job.lanes, block, job.a.layout, job.b.layout, rank);
    const auto k = static_cast<int>(p.shape.k);
    const int stage_cells = job.a.layout.cells + job.b.layout.cells;
    const int ahead = (job.stages - 1) * job.tile.k;
    // The stage after the one being filled is the oldest, which is summed.
    int filled = 0;
    OBLONG_NO_UNROLL
    for (int next = 0; next < k + ahead; next += job.tile.k) {
      if (next >= ahead) {
        job.stages == 2 ? wait_for_vector_copies<0>() : wait_for_vector_copies<1>();
        team.team_barrier();
      }
      if (next < k) {
        const int depth = lesser(job.tile.k, k - next);
        Scalar* stage = cells + filled * stage_cells;
        job.a.subtensor.template start<threads>(a + next * p.a.k_stride, stage,
                                                {block.first, block.second, depth}, rank);
        job.b.subtensor.template start<threads>(b + next * p.b.k_stride, stage + job.a.layout.cells,
                                                {block.first, block.third, depth}, rank);
      }
      commit_vector_copies();
      filled = filled + 1 == job.stages ? 0 : filled + 1;
      if (next < ahead) continue;
      const Scalar* stage = cells + filled * stage_cells;
      loop.add({stage, p.a.conjugate}, {stage + job.a.layout.cells, p.b.conjugate},
               lesser(job.tile.k, k + ahead - next));
    }

    Scalar* c = p.c.data + first * p.c.batch_stride + row * p.c.row_stride + col * p.c.col_stride;
    if (job.lanes.along_batch)
      return loop.finish(c, p.c.batch_stride, p.c.row_stride, p.c.col_stride, job.epilogue);
    // Neighbouring lanes hold no long segments of C, so it takes the inputs' place in shared memory
    // first.
    const SubtensorLayout& layout = job.c.layout;
    team.team_barrier();
    loop.finish(cells, layout.matrix_step, layout.line_step, layout.k_step,
                {job.epilogue.alpha, Scalar{}});
    team.team_barrier();
    job.c.subtensor.template store<threads>(cells, c, job.epilogue, block, rank);
  }

  // Storing has few loads of C under way at a time, so they should find it in the cache.
  KOKKOS_FUNCTION void prefetch_c(Index first, int matrices, int rank) const {
    constexpr int step = 64 / sizeof(Scalar);
    const Output<Scalar>& c = job.problem.c;
    const int count = (matrices - 1) * static_cast<int>(c.batch_stride) + job.tile.m * job.tile.n;
    OBLONG_NO_UNROLL
    for (int i = rank * step; i < count; i += threads * step)
      prefetch_element(c.data + first * c.batch_stride + i);
  }
};

}  // namespace

template <class Space, class Scalar>
void launch_kernel(BatchedSpec /*spec*/, const Pass<Space, Scalar>& pass,
                   const BatchedSpec::Params& params) {
  const BatchConfig& team = batch_configs[params.config];
  const BatchJob<Scalar> job(pass.problem, pass.plan, params, is_host<Space> ? 1 : team.threads);
  const TileGrid grid = batch_grid(pass.problem.shape, pass.plan.block, params.matrices);
  with_constant<batch_config_count(is_host<Space>, kind_of<Scalar>)>(
      params.config, [&](auto config) {
        pass.launch(static_cast<int>(grid.count), SmallBatch<Scalar, config, is_host<Space>>{job});
      });
}

OBLONG_COMPILE_KERNEL(BatchedSpec)

}  // namespace oblong::detail
