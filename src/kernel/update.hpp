// The variant for a short k and a C that is bound by memory. A team keeps its columns of B, and
// moves strip after strip of A and C through scratch, in the order in which they lie in memory.
//
// A team reads all of its rows of A before it writes those of C, so the two may be one matrix.
#pragma once

#include <iterator>

#include "kernel/tensor_core_kernels.hpp"
#include "mainloop/fma_update.hpp"
#include "problem/lower.hpp"

namespace oblong::detail {

template <class Loop, int TeamsPerMultiprocessor>
class Update {
  using Scalar = typename Loop::Scalar;
  using Copies = typename Loop::Copies;

 public:
  using Scratch = typename Loop::Scratch;
  static constexpr int threads = Loop::threads;
  static constexpr Needs needs = strip_needs(Loop::dmma, threads, TeamsPerMultiprocessor);

  Update(const Tiling<Scalar>& tiling, const Plan& plan)
      : tiling_(tiling), length_(plan.tile.m), crew_(plan.crew) {
    const Tile& tile = plan.tile;
    const Problem<Scalar>& p = tiling.problem();
    const int first = resident_cells(Loop::dmma, tile.k, tile.n);
    a_ = lay_out_strip(Loop::dmma, first, tile.k, length_, p.a.k_stride, p.a.line_stride);
    c_ = lay_out_strip(Loop::dmma, first + strip_cells(Loop::dmma, tile.k, length_), tile.n,
                       length_, p.c.col_stride, p.c.row_stride);
  }

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    auto& scratch = team_scratch<Scratch>(team);
    const Strip<Scalar> a = a_.in(scratch.cells);
    const Strip<Scalar> c = c_.in(scratch.cells);
    const int rank = team.team_rank();
    const Part<Scalar> part =
        tiling_.part(team.league_rank() / crew_).from_row(team.league_rank() % crew_ * length_);
    if (part.c.rows <= 0) return;
    const bool reads_c = part.c.beta != Scalar{};

    Copies::start(a_from(part, 0), a, rank);
    if (reads_c) Copies::start(c_from(part, 0), c, rank);
    const Loop loop(part, scratch, rank);
    for (int row = 0; row < part.c.rows; row += crew_ * length_) {
      const int next = row + crew_ * length_;
      Copies::wait();
      team.team_barrier();
      loop.multiply(a, c, lesser(length_, part.c.rows - row));
      team.team_barrier();
      if (next < part.c.rows) Copies::start(a_from(part, next), a, rank);
      Copies::store(c, c_from(part, row), rank);
      if (reads_c && next < part.c.rows) {
        team.team_barrier();
        Copies::start(c_from(part, next), c, rank);
      }
    }
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Stretch<const Scalar> a_from(const Part<Scalar>& part,
                                                                         int row) const {
    const Window<Scalar> a = part.a.from_line(row);
    const Problem<Scalar>& p = tiling_.problem();
    const bool read_by_all = p.shape.m <= 2 * length_ && p.a.batch_stride == 0;
    return {a.data, a.k_stride, a.line_stride, a.k, lesser(length_, a.lines), read_by_all};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Stretch<Scalar> c_from(const Part<Scalar>& part,
                                                                   int row) const {
    const Block<Scalar> c = part.c.from_row(row);
    return {c.data, c.col_stride, c.row_stride, c.cols, lesser(length_, c.rows)};
  }

  Tiling<Scalar> tiling_;
  int length_, crew_;
  StripLayout a_{}, c_{};
};

template <class Space, class Scalar>
void launch_update(const Space& space, const Problem<Scalar>& problem, const Plan& plan) {
  constexpr const char* label = "oblong::update";
  constexpr int band = 1;
  const Tiling<Scalar> tiling(plan.swapped ? transposed(problem) : problem,
                              plan.crew * plan.tiles_per_panel * plan.tile.m, plan.tile.n,
                              plan.slice_k, band);
  if constexpr (has_tensor_cores<Space>) {
    if (plan.engine == Engine::dmma) return launch_dmma_update(label, space, plan, tiling);
  }
  with_constant<std::size(fma_update_teams)>(plan.size, [&](auto size) {
    constexpr StripTeam team = fma_update_teams[size];
    using Loop = FmaUpdate<Scalar, is_host<Space> ? 1 : team.threads>;
    launch_teams(label, space, tiling.parts() * plan.crew,
                 Update<Loop, team.per_multiprocessor>(tiling, plan));
  });
}

}  // namespace oblong::detail
