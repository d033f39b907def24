// The variant for a short k and a C that is bound by memory. A team keeps its columns of B, and
// moves panel after panel of A and C through shared memory, in the order in which they lie in
// memory. A sector of C that two teams share is written by both; halos, as the BF16 kernels have
// them, are slower here.
//
// A team reads all of its rows of A before it writes those of C, so the two may be one matrix.
#pragma once

#include "arch/early_launch.hpp"
#include "kernels/common/launch.hpp"
#include "kernels/common/panel_copies.hpp"

namespace oblong::detail {

template <class Loop, int TeamsPerMultiprocessor, class A>
class Update {
  using Scalar = typename Loop::Scalar;
  using Copies = typename Loop::Copies;

 public:
  using SharedStorage = typename Loop::SharedStorage;
  static constexpr int threads = Loop::threads;
  static constexpr Resources resources =
      panel_resources(Loop::format, threads, TeamsPerMultiprocessor);

  Update(const TileScheduler<Scalar>& scheduler, const Decomposition& plan, int team_group)
      : scheduler_(scheduler), length_(plan.tile.m), team_group_(team_group) {
    const Tile& tile = plan.tile;
    const Problem<Scalar>& p = scheduler.problem();
    const int first = resident_cells(Loop::format, tile.k, tile.n);
    constexpr bool narrow = sizeof(A) < sizeof(Scalar);
    a_ = lay_out_panel(Loop::format, narrow ? 2 * first : first, tile.k, length_, p.a.k_stride,
                       p.a.line_stride);
    c_ = lay_out_panel(Loop::format, first + panel_cells(Loop::format, tile.k, length_, narrow),
                       tile.n, length_, p.c.col_stride, p.c.row_stride);
  }

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    auto& smem = shared_storage<SharedStorage>(team);
    const Panel<A> a = a_.in(reinterpret_cast<A*>(smem.cells));
    const Panel<Scalar> c = c_.in(smem.cells);
    const int rank = team.team_rank();
    const WorkTile<Scalar, A> work =
        scheduler_.template work_tile<A>(team.league_rank() / team_group_)
            .from_row(team.league_rank() % team_group_ * length_);
    if (work.c.rows <= 0) return;
    const bool reads_c = work.c.epilogue.reads_source();

    Copies::start(a_from(work, 0), a, rank);
    if (reads_c) Copies::start(c_from(work, 0), c, rank);
    const Loop loop(work, smem, rank);
    for (int row = 0; row < work.c.rows; row += team_group_ * length_) {
      const int next = row + team_group_ * length_;
      Copies::wait();
      team.team_barrier();
      loop.multiply(a, c, lesser(length_, work.c.rows - row));
      team.team_barrier();
      if (next < work.c.rows) Copies::start(a_from(work, next), a, rank);
      Copies::store(c, c_from(work, row), rank);
      if (reads_c && next < work.c.rows) {
        team.team_barrier();
        Copies::start(c_from(work, next), c, rank);
      }
    }
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION GlobalPanel<const A> a_from(
      const WorkTile<Scalar, A>& work, int row) const {
    const InputTile<A> a = work.a.from_line(row);
    const Problem<Scalar>& p = scheduler_.problem();
    const bool read_by_all = p.shape.m <= 2 * length_ && p.a.batch_stride == 0;
    return {a.data, a.k_stride, a.line_stride, a.k, lesser(length_, a.lines), read_by_all};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION GlobalPanel<Scalar> c_from(
      const WorkTile<Scalar, A>& work, int row) const {
    const OutputTile<Scalar> c = work.c.from_row(row);
    return {c.data, c.col_stride, c.row_stride, c.cols, lesser(length_, c.rows)};
  }

  TileScheduler<Scalar> scheduler_;
  int length_, team_group_;
  PanelLayout a_{}, c_{};
};

/// `A` is the type in which that input is stored.
template <class Loop, int TeamsPerMultiprocessor, bool Early = false,
          class A = typename Loop::Scalar, class Space, class Scalar>
void launch_update(const Pass<Space, Scalar>& pass, const UpdateParams& params) {
  const TileScheduler<Scalar> scheduler = pass.scheduler();
  const int teams = scheduler.count() * params.team_group;
  const auto kernel =
      Update<Loop, TeamsPerMultiprocessor, A>(scheduler, pass.plan, params.team_group);
  if constexpr (Early) {
    launch_teams_early(pass.plan.variant.label(), pass.space, teams, kernel);
  } else {
    pass.launch(teams, kernel);
  }
}

}  // namespace oblong::detail
