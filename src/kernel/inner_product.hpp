// The variant for a small or thin C and a long k. A team moves strip after strip of A and B through
// scratch, in the order in which they lie in memory, and keeps its sums in registers.
#pragma once

#include <iterator>

#include "kernel/inner_product_of_runs.hpp"
#include "kernel/tensor_core_kernels.hpp"
#include "mainloop/fma_inner_product.hpp"
#include "problem/lower.hpp"

namespace oblong::detail {

template <class Loop, int TeamsPerMultiprocessor>
class InnerProduct {
  using Scalar = typename Loop::Scalar;
  using Copies = typename Loop::Copies;

 public:
  using Scratch = typename Loop::Scratch;
  static constexpr int threads = Loop::threads;
  static constexpr Needs needs = strip_needs(Loop::dmma, threads, TeamsPerMultiprocessor);

  InnerProduct(const Tiling<Scalar>& tiling, const Plan& plan)
      : tiling_(tiling), length_(plan.tile.k), upper_only_(plan.upper_only) {
    const Problem<Scalar>& p = tiling.problem();
    a_ = lay_out_strip(Loop::dmma, 0, plan.tile.m, length_, p.a.line_stride, p.a.k_stride);
    b_ = plan.one_input ? a_
                        : lay_out_strip(Loop::dmma, strip_cells(Loop::dmma, plan.tile.m, length_),
                                        plan.tile.n, length_, p.b.line_stride, p.b.k_stride);
  }

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    auto& scratch = team_scratch<Scratch>(team);
    const Strip<Scalar> a = a_.in(scratch.cells);
    const Strip<Scalar> b = b_.in(scratch.cells);
    const int rank = team.team_rank();
    const Part<Scalar> part = tiling_.part(team.league_rank());
    const bool one_input = b_.first == a_.first;
    Loop loop(part, one_input, rank);
    for (int k = 0; k < part.a.k; k += length_) {
      Copies::start(stretch(part.a.from_k(k)), a, rank);
      if (!one_input) Copies::start(stretch(part.b.from_k(k)), b, rank);
      Copies::wait();
      team.team_barrier();
      loop.add(a, b, lesser(length_, part.a.k - k));
      team.team_barrier();
    }
    loop.finish(team, scratch, upper_only_);
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Stretch<const Scalar> stretch(
      const Window<Scalar>& x) const {
    return {x.data, x.line_stride, x.k_stride, x.lines, lesser(length_, x.k)};
  }

  Tiling<Scalar> tiling_;
  int length_;
  bool upper_only_;
  StripLayout a_{}, b_{};
};

template <class Loop, int TeamsPerMultiprocessor, class Space, class Scalar>
void launch_inner_teams(const char* label, const Space& space, const Plan& plan,
                        const Tiling<Scalar>& tiling) {
  if (plan.in_runs) {
    const InnerProductOfRuns<Loop, TeamsPerMultiprocessor> kernel(tiling.problem(), plan);
    return launch_teams(label, space, kernel.teams(), kernel);
  }
  launch_teams(label, space, tiling.parts(),
               InnerProduct<Loop, TeamsPerMultiprocessor>(tiling, plan));
}

/// If k is longer than the plan's slices, each slice writes a matrix of C's batch of its own.
template <class Space, class Scalar>
void launch_inner_product(const Space& space, const Problem<Scalar>& problem, const Plan& plan) {
  constexpr const char* label = "oblong::inner_product";
  constexpr int band = 12;
  const Tiling<Scalar> tiling(plan.swapped ? transposed(problem) : problem, plan.tile.m,
                              plan.tile.n, plan.slice_k, band);
  if constexpr (has_tensor_cores<Space>) {
    if (plan.engine == Engine::dmma) return launch_dmma_inner_product(label, space, plan, tiling);
  }
  with_constant<std::size(fma_inner_teams)>(plan.size, [&](auto size) {
    constexpr StripTeam team = fma_inner_teams[size];
    using Loop =
        FmaInnerProduct<Scalar, team.size, team.threads, is_host<Space> ? 1 : team.threads>;
    launch_inner_teams<Loop, fma_inner_occupancy(team, kind_of<Scalar>)>(label, space, plan,
                                                                         tiling);
  });
}

}  // namespace oblong::detail
