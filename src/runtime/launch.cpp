// The sequence of launches that every plan has: for each pass over k, the kernel and, if k is
// split, the reduction.
#include "runtime/launch.hpp"

#include <oblong/detail/writeback.hpp>
#include <stdexcept>
#include <string>

#include "kernels/common/launch.hpp"
#include "kernels/common/split_k.hpp"
#include "kernels/half/reduction.hpp"
#include "problem/steps.hpp"

namespace oblong::detail {
namespace {

template <class Space, class Scalar>
void launch_main_kernel(const Space& space, const Problem<Scalar>& problem, const Plan& plan,
                        const LaunchMemory& memory) {
  const Pass<Space, Scalar> pass{space, plan.transposed ? transposed(problem) : problem, plan,
                                 memory.host_scratch, memory.workspace};
  with_kernel(plan, [&](auto spec, [[maybe_unused]] const auto& params) {
    using Spec = decltype(spec);
    if constexpr (is_built<Spec, Space, Scalar>) {
      launch_compiled<Spec>(pass, params);
    } else {
      throw std::logic_error("oblong has no " + std::string(plan.kernel) + " for " + Space::name());
    }
  });
}

template <class Space, class Scalar>
void launch_pass(const Space& space, const Problem<Scalar>& problem, const Plan& plan,
                 const LaunchMemory& memory) {
  if (plan.slices == 1) return launch_main_kernel(space, problem, plan, memory);
  const Problem<Scalar> slices = into_workspace(
      problem, plan, static_cast<char*>(memory.workspace) + plan.kernel_workspace_bytes);
  launch_main_kernel(space, slices, plan, memory);
  const AddSlices<Scalar> job = reduction_of(problem, slices.c, plan);
  if constexpr (is_built<HalfSpec, Space, Scalar>) {
    if (is_16_bit(plan.formats.c)) return launch_half_reduction(space, job, plan);
  }
  launch_reduction(space, job, plan.variant);
}

template <class Scalar>
void skip_terms(Input<Scalar>& input, Index terms, Format format) {
  input.data = static_cast<const Scalar*>(
      offset_by(input.data, terms * input.k_stride * bytes_of(kind_of<Scalar>, format)));
}

}  // namespace

template <class Space, class Scalar>
void launch(const Space& space, const Problem<Scalar>& problem, const Plan& plan,
            const LaunchMemory& memory) {
  if (plan.passes == 1 || plan.adds_batch) return launch_pass(space, problem, plan, memory);
  const Index pass_k = Index{plan.slices} * plan.slice_k;
  for (Index first = 0; first < problem.shape.k; first += pass_k) {
    Problem<Scalar> pass = problem;
    pass.shape.k = lesser(pass_k, problem.shape.k - first);
    skip_terms(pass.a, first, plan.formats.a);
    skip_terms(pass.b, first, plan.formats.b);
    // The first pass applies beta; the later ones add to its result.
    if (first > 0) pass.beta = Scalar{1};
    launch_pass(space, pass, plan, memory);
  }
}

template <class Space, class Scalar>
void launch(const Space& space, const Writeback& job, Scalar alpha, Scalar beta) {
  write_back<Scalar>(space, job, alpha, beta);
}

template <class Space, class Scalar>
void launch_sum(const Space& space, Scalar* matrices, int count, const Submatrix& sum,
                Variant variant) {
  const Output<Scalar> partial{matrices, sum.cols, 1, sum.rows * sum.cols};
  const Output<Scalar> c{static_cast<Scalar*>(sum.data), sum.row_stride, sum.col_stride, 0};
  launch_reduction(
      space, AddSlices<Scalar>{{sum.rows, sum.cols, 0, 1}, partial, c, {1, 0}, count, false, false},
      variant);
}

template <class Space, class Scalar>
void launch_each_reduction(const Space& space, Scalar* zero) {
  for (const int slices : {2, many_slices}) {
    const AddSlices<Scalar> job{
        {1, 1, 0, 1}, {zero, 0, 1, 0}, {zero + 1, 0, 1, 0}, {1, 0}, slices, false, false};
    launch_reduction(space, job, variants::large_k);
    if constexpr (!is_host<Space>) {
      if (slices < many_slices) {
        launch_range_early("oblong::large_k::add_slices", space, 1,
                           AddSlicesByVectors<Scalar>{job});
      }
    }
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define OBLONG_INSTANTIATE(Space, Scalar)                                          \
  template void launch(const Space&, const Writeback&, Scalar, Scalar);            \
  template void launch_sum(const Space&, Scalar*, int, const Submatrix&, Variant); \
  template void launch_each_reduction(const Space&, Scalar*);                      \
  template void launch(const Space&, const Problem<Scalar>&, const Plan&, const LaunchMemory&);
// NOLINTEND(bugprone-macro-parentheses)
#define OBLONG_INSTANTIATE_ON(Space) OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, Space)
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
