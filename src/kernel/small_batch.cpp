// A team takes the same block of several matrices. Their inputs pass through scratch, whole or in a
// ring of chunks of k, and the sums stay in registers.
#include "kernel/small_batch.hpp"

#include "arch/scalars.hpp"
#include "arch/spaces.hpp"
#include "kernel/tensor_core_kernels.hpp"
#include "mainloop/fma_small_batch.hpp"

namespace oblong::detail {
namespace {

// What the host works out for all teams.
template <class Scalar>
struct BatchJob {
  struct Staged {
    BoxLayout layout;
    Box<Scalar> box;
  };

  BatchJob(const Problem<Scalar>& p, const Plan& plan, const BatchTeam& team, int threads)
      : problem(p),
        tile(plan.tile),
        stages(plan.stages),
        lanes{Divisor(plan.matrices), Divisor(static_cast<int>(ceil_div(tile.m, team.rows))),
              Divisor(static_cast<int>(ceil_div(tile.n, team.cols))), plan.c_order.along_batch},
        row_blocks(static_cast<unsigned>(ceil_div(p.shape.m, tile.m))),
        col_blocks(static_cast<unsigned>(ceil_div(p.shape.n, tile.n))),
        a(stage(p.a, plan.a_order, p.shape.m, tile.m, p.shape.k, tile.k, threads)),
        b(stage(p.b, plan.b_order, p.shape.n, tile.n, p.shape.k, tile.k, threads)) {
    if (lanes.along_batch) return;
    c = stage({p.c.data, p.c.row_stride, p.c.col_stride, p.c.batch_stride}, plan.c_order, p.shape.m,
              tile.m, p.shape.n, tile.n, threads);
  }

  [[nodiscard]] Staged stage(const Input<Scalar>& x, const BoxOrder& order, Index all_lines,
                             int lines, Index all_k, int depth, int threads) const {
    const int matrices = order.shared ? 1 : lanes.matrices.value();
    const BoxLayout layout = lay_out_box(order, matrices, lines, depth, sizeof(Scalar));
    return {layout,
            Box<Scalar>(x.data,
                        {{{problem.shape.batch, x.batch_stride, matrices, layout.matrix_step},
                          {all_lines, x.line_stride, lines, layout.line_step},
                          {all_k, x.k_stride, depth, layout.k_step}}},
                        threads)};
  }

  [[nodiscard]] int teams() const {
    return static_cast<int>(ceil_div(problem.shape.batch, lanes.matrices.value()) * row_blocks *
                            col_blocks);
  }

  Problem<Scalar> problem;
  Tile tile;
  int stages;
  BatchLanes lanes;
  unsigned row_blocks, col_blocks;
  Staged a, b, c{};
};

template <class Scalar, int Size, bool Host>
struct SmallBatch {
  static constexpr BatchTeam size = batch_teams[Size];
  static constexpr int threads = Host ? 1 : size.threads;
  static constexpr Needs needs = batch_needs(Host, size, kind_of<Scalar>);
  using Loop = FmaSmallBatch<Scalar, size.rows, size.cols, size.threads, threads>;
  struct Scratch {
    alignas(128) Scalar cells[box_bytes(Host) / sizeof(Scalar)];
  };

  BatchJob<Scalar> job;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    Scalar* cells = team_scratch<Scratch>(team).cells;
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
    const BoxCounts block{
        static_cast<int>(lesser<Index>(job.lanes.matrices.value(), p.shape.batch - first)),
        static_cast<int>(lesser<Index>(job.tile.m, p.shape.m - row)),
        static_cast<int>(lesser<Index>(job.tile.n, p.shape.n - col))};
    const Scalar* a = p.a.data + first * p.a.batch_stride + row * p.a.line_stride;
    const Scalar* b = p.b.data + first * p.b.batch_stride + col * p.b.line_stride;

    Loop loop(job.lanes, block, job.a.layout, job.b.layout, rank);
    const auto k = static_cast<int>(p.shape.k);
    const int stage_cells = job.a.layout.cells + job.b.layout.cells;
    const int ahead = (job.stages - 1) * job.tile.k;
    // The stage after the one being filled is the oldest, which is summed.
    int filled = 0;
    OBLONG_NO_UNROLL
    for (int next = 0; next < k + ahead; next += job.tile.k) {
      if (next >= ahead) {
        job.stages == 2 ? wait_for_pieces<0>() : wait_for_pieces<1>();
        team.team_barrier();
      }
      if (next < k) {
        const int depth = lesser(job.tile.k, k - next);
        Scalar* stage = cells + filled * stage_cells;
        job.a.box.template start<threads>(a + next * p.a.k_stride, stage,
                                          {block.first, block.second, depth}, rank);
        job.b.box.template start<threads>(b + next * p.b.k_stride, stage + job.a.layout.cells,
                                          {block.first, block.third, depth}, rank);
      }
      commit_pieces();
      filled = filled + 1 == job.stages ? 0 : filled + 1;
      if (next < ahead) continue;
      const Scalar* stage = cells + filled * stage_cells;
      loop.add({stage, p.a.conjugate}, {stage + job.a.layout.cells, p.b.conjugate},
               lesser(job.tile.k, k + ahead - next));
    }

    Scalar* c = p.c.data + first * p.c.batch_stride + row * p.c.row_stride + col * p.c.col_stride;
    if (job.lanes.along_batch)
      return loop.finish(c, p.c.batch_stride, p.c.row_stride, p.c.col_stride, p.alpha, p.beta);
    // Neighbouring lanes hold no long runs of C, so it takes the inputs' place in scratch first.
    const BoxLayout& layout = job.c.layout;
    team.team_barrier();
    loop.finish(cells, layout.matrix_step, layout.line_step, layout.k_step, p.alpha, Scalar{});
    team.team_barrier();
    job.c.box.template store<threads>(cells, c, p.beta, block, rank);
  }
};

}  // namespace

template <class Space, class Scalar>
void launch_small_batch(const Space& space, const Problem<Scalar>& problem, const Plan& plan) {
  const BatchTeam& team = batch_teams[plan.size];
  const BatchJob<Scalar> job(problem, plan, team, is_host<Space> ? 1 : team.threads);
  with_constant<batch_sizes(is_host<Space>, kind_of<Scalar>)>(plan.size, [&](auto size) {
    launch_teams("oblong::small_batch", space, job.teams(),
                 SmallBatch<Scalar, size, is_host<Space>>{job});
  });
}

#define OBLONG_INSTANTIATE(Space, Scalar) \
  template void launch_small_batch(const Space&, const Problem<Scalar>&, const Plan&);
#define OBLONG_INSTANTIATE_ON(Space) OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, Space)
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
