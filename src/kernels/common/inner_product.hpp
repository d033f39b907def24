// The variant for a small or thin C and a long k. A team moves panel after panel of A and B through
// shared memory, in the order in which they lie in memory, and keeps its accumulators in registers.
// It has one set of panels: the other teams on its multiprocessor hide its waiting, so double
// buffering gains next to nothing.
#pragma once

#include "kernels/common/launch.hpp"
#include "kernels/common/panel_copies.hpp"
#include "kernels/common/segmented_inner_product.hpp"

namespace oblong::detail {

template <class Loop, int TeamsPerMultiprocessor, class A>
class InnerProduct {
  using Scalar = typename Loop::Scalar;
  using Copies = typename Loop::Copies;

 public:
  using SharedStorage = typename Loop::SharedStorage;
  static constexpr int threads = Loop::threads;
  static constexpr Resources resources =
      panel_resources(Loop::format, threads, TeamsPerMultiprocessor);

  InnerProduct(const TileScheduler<Scalar>& scheduler, const Decomposition& plan, bool one_input)
      : scheduler_(scheduler), length_(plan.tile.k), upper_only_(plan.upper_only) {
    const Problem<Scalar>& p = scheduler.problem();
    a_ = lay_out_panel(Loop::format, 0, plan.tile.m, length_, p.a.line_stride, p.a.k_stride);
    const int after_a = panel_cells(Loop::format, plan.tile.m, length_, sizeof(A) < sizeof(Scalar));
    b_ = one_input ? a_
                   : lay_out_panel(Loop::format, after_a, plan.tile.n, length_, p.b.line_stride,
                                   p.b.k_stride);
  }

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    auto& smem = shared_storage<SharedStorage>(team);
    const Panel<A> a = a_.in(reinterpret_cast<A*>(smem.cells));
    const Panel<Scalar> b = b_.in(smem.cells);
    const int rank = team.team_rank();
    const WorkTile<Scalar, A> work = scheduler_.template work_tile<A>(team.league_rank());
    const bool one_input = b_.first == a_.first;
    Loop loop(work, one_input, rank);
    for (int k = 0; k < work.a.k; k += length_) {
      Copies::start(global_panel(work.a.from_k(k)), a, rank);
      if (!one_input) Copies::start(global_panel(work.b.from_k(k)), b, rank);
      Copies::wait();
      team.team_barrier();
      loop.add(a, b, lesser(length_, work.a.k - k));
      team.team_barrier();
    }
    loop.finish(team, smem, upper_only_);
  }

 private:
  template <class Element>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION GlobalPanel<const Element> global_panel(
      const InputTile<Element>& x) const {
    return {x.data, x.line_stride, x.k_stride, x.lines, lesser(length_, x.k)};
  }

  TileScheduler<Scalar> scheduler_;
  int length_;
  bool upper_only_;
  PanelLayout a_{}, b_{};
};

/// `A` is the type in which that input is stored.
template <class Loop, int TeamsPerMultiprocessor, class A = typename Loop::Scalar, class Space,
          class Scalar>
void launch_inner_product(const Pass<Space, Scalar>& pass, const InnerProductParams& params) {
  if constexpr (std::is_same_v<A, Scalar>) {
    if (pass.plan.adds_batch) {
      const SegmentedInnerProduct<Loop, TeamsPerMultiprocessor> kernel(pass.problem, pass.plan);
      return pass.launch(kernel.teams(), kernel);
    }
  }
  pass.template launch_tiles<InnerProduct<Loop, TeamsPerMultiprocessor, A>>(pass.plan,
                                                                            params.one_input);
}

}  // namespace oblong::detail
