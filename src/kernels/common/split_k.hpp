// The split-K reduction. The main kernel sums slices of k into workspace, and one of these adds
// the slices in a fixed order, so the result is the same in every run.
#pragma once

#include <string>

#include "arch/early_launch.hpp"
#include "arch/reads.hpp"
#include "kernels/common/epilogue.hpp"
#include "kernels/common/planning/cost_model.hpp"
#include "problem/lower.hpp"

namespace oblong::detail {

/// One thread for each element of C, whose elements are `Stored`.
template <class Scalar, class Stored = Scalar>
struct AddSlices {
  // Adding a hundred slices in float would double the product's error.
  using Wide = Total<Scalar>;
  Shape shape;
  Output<Scalar> partial;
  Output<Stored> c;
  LinearCombination<Scalar> epilogue;
  int slices;
  /// Whether the sums above the diagonal serve both triangles, and then whether conjugated.
  bool mirrors, hermitian;

  template <class Other>
  [[nodiscard]] AddSlices<Scalar, Other> stored_as() const {
    const Output<Other> other{reinterpret_cast<Other*>(c.data), c.row_stride, c.col_stride,
                              c.batch_stride};
    return {shape, partial, other, epilogue, slices, mirrors, hermitian};
  }

  KOKKOS_FUNCTION void operator()(Index element) const {
    const Element at = locate(shape, element);
    // Widening the zeros of a longer batch would take longer than the loads.
    if (takes(at)) finish(at, slices <= 4 ? add<2>(at, 0, 1) : add<8>(at, 0, 1));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool takes(const Element& at) const {
    return !mirrors || at.row <= at.col;
  }

  /// A batch's loads come before its additions, so that their latencies overlap.
  template <int Batch>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Wide add(const Element& at, int first, int step) const {
    Index offset = (at.batch * slices + first) * partial.batch_stride;
    const Scalar* partials = &element_of(partial, {0, at.row, at.col});
    const Index stride = step * partial.batch_stride;
    Wide sum{};
    OBLONG_NO_UNROLL
    for (int left = slices - first; left > 0; left -= Batch * step) {
      Scalar values[Batch];
      OBLONG_UNROLL
      for (int i = 0; i < Batch; ++i, offset += stride)
        values[i] = i * step < left ? partials[offset] : Scalar{};
      OBLONG_UNROLL
      for (const Scalar& value : values) sum += convert<Wide>(value);
    }
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(const Element& at, const Wide& sum) const {
    auto value = convert<Scalar>(sum);
    if constexpr (is_complex<Scalar>) {
      if (hermitian && at.row == at.col) value = Scalar(value.real(), 0);
    }
    epilogue.store(element_of(c, at), value);
    if (!mirrors || at.row == at.col) return;
    epilogue.store(element_of(c, {at.batch, at.col, at.row}), conjugate_if(hermitian, value));
  }
};

/// Where C is large, a GPU's thread takes 16 bytes of a row. The sums are those of AddSlices.
template <class Scalar>
struct AddSlicesByVectors {
  static constexpr int size = Vec128<Scalar>::size;
  /// Fewer elements would leave too few threads to hide the latency.
  static constexpr Index least_elements = Index{1} << 18;
  AddSlices<Scalar> job;
  Shape vectors{job.shape.m, ceil_div(job.shape.n, size), 0, job.shape.batch};

  [[nodiscard]] bool applies() const {
    return size > 1 && !job.mirrors && job.partial.row_stride % size == 0 && job.shape.n >= 32;
  }

  KOKKOS_FUNCTION void operator()(Index number) const {
    Element at = locate(vectors, number);
    at.col *= size;
    const Scalar* partials = &element_of(job.partial, {at.batch * job.slices, at.row, at.col});
    typename AddSlices<Scalar>::Wide sums[size] = {};
    for (int slice = 0; slice < job.slices; ++slice) {
      const Vec128<Scalar> values = load_vec128(partials + slice * job.partial.batch_stride);
      OBLONG_UNROLL
      for (int i = 0; i < size; ++i)
        sums[i] += convert<typename AddSlices<Scalar>::Wide>(values.at[i]);
    }
    Vec128<Scalar> results[1];
    OBLONG_UNROLL
    for (int i = 0; i < size; ++i) results[0].at[i] = convert<Scalar>(sums[i]);
    const auto cols = static_cast<int>(lesser<Index>(size, job.shape.n - at.col));
    finish_vectors<size, Fit::any>(
        OutputTile<Scalar>{&element_of(job.c, at), 0, job.c.col_stride, 1, cols, job.epilogue}, 0,
        0, results);
  }
};

/// A CPU's thread takes a segment of a row, so that it reads whole cache lines of each slice.
template <class Scalar>
struct AddSlicesByRows {
  static constexpr int segment = 256;
  /// C may be of std::complex, which is aligned only as its parts are.
  using Stored = std::conditional_t<is_complex<Scalar>, std::complex<RealOf<Scalar>>, Scalar>;
  AddSlices<Scalar, Stored> job;

  [[nodiscard]] Shape segments() const {
    return {job.shape.m, ceil_div(job.shape.n, segment), 0, job.shape.batch};
  }

  void operator()(Index number) const {
    using Wide = typename AddSlices<Scalar>::Wide;
    const auto [batch, row, across] = locate(segments(), number);
    const Index first = job.mirrors ? greater(across * segment, row) : across * segment;
    const Index count = lesser((across + 1) * segment, job.shape.n) - first;
    if (count <= 0) return;
    Wide sums[segment];
    for (Index i = 0; i < count; ++i) sums[i] = Wide{};
    for (int slice = 0; slice < job.slices; ++slice) {
      const Scalar* partials = &element_of(job.partial, {batch * job.slices + slice, row, first});
      for (Index i = 0; i < count; ++i) sums[i] += convert<Wide>(partials[i]);
    }
    for (Index i = 0; i < count; ++i) job.finish({batch, row, first + i}, sums[i]);
  }
};

/// Several of a GPU's threads for each element, since one would wait for load after load.
template <class Scalar, class Stored>
struct AddManySlices {
  /// A wave of teams has up to 528 slices, which then take one round of loads.
  static constexpr int batch = sizeof(Scalar) > 8 ? 9 : 17;
  static constexpr Resources resources = add_slices_resources;
  static constexpr int threads = resources.threads;
  struct SharedStorage {
    typename AddSlices<Scalar>::Wide sums[threads];
  };

  /// Starting a thread costs more than its loads, so an element gets no more than it needs.
  AddManySlices(const AddSlices<Scalar, Stored>& job, Index count)
      : job(job),
        count(count),
        shift(job.slices <= 8 * batch    ? 5
              : job.slices <= 16 * batch ? 4
                                         : 3) {}

  [[nodiscard]] int teams() const { return static_cast<int>(ceil_div(count, 1 << shift)); }

  AddSlices<Scalar, Stored> job;
  Index count;
  int shift;  // a team takes 2^shift elements

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    auto& sums = shared_storage<SharedStorage>(team).sums;
    const int rank = team.team_rank();
    const int group = rank >> shift;
    const int groups = threads >> shift;
    const Index element = (Index{team.league_rank()} << shift) + rank - (group << shift);
    const Element at = locate(job.shape, lesser(element, count - 1));
    if (group == 0 && job.epilogue.reads_source()) prefetch_element(&element_of(job.c, at));
    sums[rank] = job.template add<batch>(at, job.takes(at) ? group : job.slices, groups);
    team.team_barrier();
    if (group > 0 || element >= count || !job.takes(at)) return;
    typename AddSlices<Scalar>::Wide sum{};
    OBLONG_NO_UNROLL
    for (int first = 0; first < groups; first += 8) {
      const auto pair = [&](int i) {
        return sums[((first + i) << shift) + rank] + sums[((first + i + 1) << shift) + rank];
      };
      sum += (pair(0) + pair(2)) + (pair(4) + pair(6));
    }
    job.finish(at, sum);
  }
};

/// The problem that the main kernel gets: each slice writes its partial sums, unscaled, to a matrix
/// of its own.
template <class Scalar>
Problem<Scalar> into_workspace(const Problem<Scalar>& problem, const Decomposition& plan,
                               void* workspace) {
  const auto& [m, n, k, batch] = problem.shape;
  auto* data = static_cast<Scalar*>(workspace);
  const Index pitch = partials_pitch(plan.partials_down ? m : n);
  const Output<Scalar> partial = plan.partials_down ? Output<Scalar>{data, 1, pitch, n * pitch}
                                                    : Output<Scalar>{data, pitch, 1, m * pitch};
  return {problem.shape, problem.a, problem.b, partial, Scalar{1}, Scalar{0}};
}

/// Its threads follow the partial sums' rows, so a reduction of columns is transposed.
template <class Scalar>
AddSlices<Scalar> reduction_of(Problem<Scalar> problem, Output<Scalar> partial,
                               const Decomposition& plan) {
  if (plan.partials_down) {
    problem = transposed(problem);
    std::swap(partial.row_stride, partial.col_stride);
  }
  Shape shape = problem.shape;
  if (plan.adds_batch) shape.batch = 1;
  // The last pass may have fewer slices.
  const int slices =
      plan.adds_batch ? plan.slices : static_cast<int>(ceil_div(shape.k, plan.slice_k));
  const bool hermitian = plan.upper_only && problem.a.conjugate != problem.b.conjugate;
  return {shape, partial, problem.c, epilogue_of(problem), slices, plan.upper_only, hermitian};
}

template <class Space, class Scalar, class Stored>
void launch_reduction(const Space& space, const AddSlices<Scalar, Stored>& job, Variant variant) {
  const std::string text = std::string(variant.label()) + "::add_slices";
  const char* label = text.c_str();
  const Shape& shape = job.shape;
  if constexpr (is_host<Space>) {
    using Kernel = AddSlicesByRows<Scalar>;
    const Kernel kernel{job.template stored_as<typename Kernel::Stored>()};
    launch_range(label, space, shape.batch * shape.m * kernel.segments().n, kernel);
  } else {
    using Many = AddManySlices<Scalar, Stored>;
    const Index count = shape.batch * shape.m * shape.n;
    if constexpr (std::is_same_v<Scalar, Stored>) {
      const AddSlicesByVectors<Scalar> wide{job};
      if (job.slices < many_slices && count >= wide.least_elements && wide.applies())
        return launch_range_early(label, space, shape.batch * shape.m * wide.vectors.n, wide);
    }
    if (job.slices < many_slices) return launch_range_early(label, space, count, job);
    const Many kernel(job, count);
    launch_teams_early(label, space, kernel.teams(), kernel);
  }
}

}  // namespace oblong::detail
