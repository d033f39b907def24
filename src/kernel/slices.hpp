// For few tiles and a long k: teams sum slices of k into workspace, and a second kernel adds the
// slices in a fixed order.
#pragma once

#include "plan/plan.hpp"
#include "tile/epilogue.hpp"

namespace oblong::detail {

/// One thread for each element of C.
template <class Scalar>
struct AddSlices {
  // Adding a hundred slices in float would double the product's error.
  using Wide = typename Common<Scalar, double>::Type;
  Shape shape;
  Output<Scalar> partial, c;
  Scalar alpha, beta;
  int slices;

  KOKKOS_FUNCTION void operator()(Index element) const {
    const Element at = locate(shape, element);
    finish(at, add<1>(at, 0, 1));
  }

  /// A batch's loads come before its additions, so that their latencies overlap.
  template <int Batch>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Wide add(const Element& at, int first, int step) const {
    const Scalar* parts = &element_of(partial, {at.batch * slices, at.row, at.col});
    Wide sum{};
    for (; first < slices; first += Batch * step) {
      Scalar values[Batch];
      OBLONG_UNROLL
      for (int i = 0; i < Batch; ++i) {
        const int slice = first + i * step;
        values[i] = slice < slices ? parts[slice * partial.batch_stride] : Scalar{};
      }
      OBLONG_UNROLL
      for (const Scalar& value : values) sum += convert<Wide>(value);
    }
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(const Element& at, const Wide& sum) const {
    finish_element(element_of(c, at), alpha, convert<Scalar>(sum), beta);
  }
};

/// Several of a GPU's threads for each element, since one would wait for load after load.
template <class Scalar>
struct AddManySlices {
  static constexpr int fewest_slices = 48;
  static constexpr int elements = 8, groups = 32;
  struct Scratch {
    typename AddSlices<Scalar>::Wide sums[groups][elements];
  };
  static constexpr int threads = elements * groups;
  static constexpr int teams_per_multiprocessor = 4;

  AddSlices<Scalar> job;
  Index count;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    auto& sums = team_scratch<Scratch>(team).sums;
    const int mine = team.team_rank() % elements;
    const int group = team.team_rank() / elements;
    const Index element = Index{team.league_rank()} * elements + mine;
    const Element at = locate(job.shape, lesser(element, count - 1));
    auto sum = job.template add<9>(at, group, groups);
    sums[group][mine] = sum;
    team.team_barrier();
    if (group > 0 || element >= count) return;
    for (int other = 1; other < groups; ++other) sum += sums[other][mine];
    job.finish(at, sum);
  }
};

/// `sum_slices` queues the kernel that writes each slice's sums. `workspace` holds the plan's
/// workspace_bytes.
template <class Space, class Scalar, class SumSlices>
void launch_in_slices(const char* label, const Space& space, const Problem<Scalar>& problem,
                      const Plan& plan, Scalar* workspace, const SumSlices& sum_slices) {
  if (plan.slices == 1) return sum_slices(problem);
  const Shape& shape = problem.shape;
  const Index row_stride = workspace_row_stride(shape.n);
  const Output<Scalar> partial{workspace, row_stride, 1, shape.m * row_stride};
  sum_slices(Problem<Scalar>{shape, problem.a, problem.b, partial, Scalar{1}, Scalar{0}});

  const auto slices = static_cast<int>(ceil_div(shape.k, plan.slice_k));
  const AddSlices<Scalar> job{shape, partial, problem.c, problem.alpha, problem.beta, slices};
  const Index count = shape.batch * shape.m * shape.n;
  if constexpr (!is_host<Space>) {
    using Many = AddManySlices<Scalar>;
    if (slices >= Many::fewest_slices) {
      return launch_teams(label, space, static_cast<int>(ceil_div(count, Many::elements)),
                          Many{job, count});
    }
  }
  launch_range(label, space, count, job);
}

}  // namespace oblong::detail
