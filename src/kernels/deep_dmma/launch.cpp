// The launches of one pass: the main kernel and, if the last wave is split, the sum of its slices.
#include "arch/whole_program.hpp"
//
#include "kernels/common/compile.hpp"
#include "kernels/deep_dmma/add_tail.hpp"
#include "kernels/deep_dmma/multiply.hpp"

namespace oblong::detail {
namespace {

// The planner goes by the strides that are 1. The ring follows the operands whatever theirs are.
template <class Scalar>
RingLayout ring_for(const Problem<Scalar>& p, const Tile& tile, int matrices) {
  Request request{p.shape, kind_of<Scalar>};
  request.a_along_k = p.shape.m == 1 || (p.shape.k > 1 && runs_along_k(p.a));
  request.b_along_k = p.shape.n == 1 || (p.shape.k > 1 && runs_along_k(p.b));
  request.a_shared = p.a.batch_stride == 0;
  request.b_shared = p.b.batch_stride == 0;
  return {request, tile, matrices};
}

}  // namespace

template <class Scalar>
void launch_kernel(DeepDmmaSpec /*spec*/, const Pass<Kokkos::Cuda, Scalar>& pass,
                   const DeepDmmaSpec::Params& params) {
  const Decomposition& plan = pass.plan;
  const DeepJobs<Scalar> jobs(pass, params);
  launch_deep_teams(plan.variant.label(), pass.space, static_cast<int>(plan.teams),
                    DeepMultiply<Scalar>(jobs, pass.problem, params.warps,
                                         ring_for(pass.problem, plan.tile, params.warps.matrices)));
  if (params.tail.tiles == 0) return;
  const AddTail<Scalar> add{jobs};
  launch_deep_teams(pass.label("::add_tail").c_str(), pass.space, add.teams(), add);
}

OBLONG_COMPILE_KERNEL(DeepDmmaSpec)

}  // namespace oblong::detail
