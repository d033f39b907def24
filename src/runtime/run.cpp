// The compiled side of every call: check, plan, find workspace, launch.
#include <algorithm>
#include <oblong/detail/dispatch.hpp>
#include <oblong/explain.hpp>
#include <string>

#include "arch/scalars.hpp"
#include "arch/spaces.hpp"
#include "plan/describe.hpp"
#include "problem/checks.hpp"
#include "problem/lower.hpp"
#include "problem/refuse.hpp"
#include "problem/steps.hpp"
#include "runtime/device.hpp"
#include "runtime/launch.hpp"
#include "runtime/log.hpp"
#include "runtime/planning.hpp"
#include "runtime/prepare.hpp"
#include "runtime/workspace.hpp"

namespace oblong::detail {
namespace {

/// The caller's workspace, or else the library's.
template <class Space>
class CallWorkspace {
 public:
  CallWorkspace(const Space& space, const Call& call, const Options& options, Index bytes) {
    if (bytes == 0) return;
    if (options.workspace != nullptr || options.workspace_bytes != 0) {
      check_workspace(call, options, bytes);
      data_ = options.workspace;
      if (!can_reach(space, data_)) refuse(call, "the execution space cannot reach the workspace");
    } else {
      data_ = pooled_.emplace(space, static_cast<std::size_t>(bytes)).data();
      if (data_ == nullptr)
        refuse(call, "no memory for " + std::to_string(bytes) + " bytes of workspace");
    }
  }

  [[nodiscard]] void* at(Index byte) const { return static_cast<char*>(data_) + byte; }

 private:
  std::optional<Workspace<Space>> pooled_;
  void* data_ = nullptr;
};

struct PlannedStep : Step {
  Plan plan;
};

PlannedStep planned(const Planning& planning, const Step& step) {
  PlannedStep result{
      step, planning.plan(step.product, most_workspace_bytes - most_staged_bytes, step.upper_only)};
  // The kernel that adds slices can mirror them too, which saves a launch.
  if (result.plan.upper_only && result.plan.slices > 1 && step.target == Target::staged &&
      step.handover_count == 1) {
    result.product.c = step.handovers[0].c;
    result.target = Target::output;
    result.handover_count = 0;
  }
  return result;
}

// Nothing is launched until nothing can go wrong. `multiply` takes a product, its target, its plan
// and its workspace.
template <class Space, class Multiply, class HandOver>
void run(const Space& space, const Call& call, bool reads_inputs, bool reads_output,
         const Options& options, const Multiply& multiply, const HandOver& hand_over) {
  require_kokkos(call.name);
  const Nest nest = lower(call, reads_inputs);
  const Lowered& whole = nest.product;
  const Planning planning(call, options, device_of(space));
  const auto log = [&](Variant variant) {
    log_call(call, nest, reads_output, name_of(variant), Space::name());
  };
  const auto run_whole = [&](const Lowered& product, const Plan& plan) {
    prepare(space, call);
    const CallWorkspace<Space> workspace(space, call, options, plan.workspace_bytes);
    log(plan.variant);
    multiply(product, Target::output, plan, workspace.at(0));
  };
  const bool staged = is_staged(call.operation) && whole.shape.k > 0;
  if (is_empty(whole.shape) || (!staged && nest.loops.size() == 0)) {
    const Lowered product = oriented(call, whole);
    return run_whole(product, planning.plan(product, most_workspace_bytes));
  }
  if (call.operation == Operation::in_place) {
    if (const auto plan = planning.plan_in_place(whole)) return run_whole(whole, *plan);
  }

  Index staged_bytes = 0;
  Index slices_bytes = 0;
  Variant first = Variant::none;
  for_each_step(call, nest, [&](const Step& unplanned) {
    const PlannedStep step = planned(planning, unplanned);
    const Index sums =
        step.handover_count > 0 ? step.handovers[0].rows * step.handovers[0].cols : 0;
    staged_bytes = std::max(staged_bytes, round_up(sums * static_cast<Index>(call.sum_bytes), 128));
    slices_bytes = std::max(slices_bytes, step.plan.workspace_bytes);
    if (first == Variant::none) first = step.plan.variant;
  });
  prepare(space, call);
  const CallWorkspace<Space> workspace(space, call, options, staged_bytes + slices_bytes);
  log(first);
  for_each_step(call, nest, [&](const Step& unplanned) {
    PlannedStep step = planned(planning, unplanned);
    if (step.target != Target::output) step.product.c.data = workspace.at(0);
    multiply(step.product, step.target, step.plan, workspace.at(staged_bytes));
    for (int i = 0; i < step.handover_count; ++i) {
      step.handovers[i].sums.data = workspace.at(0);
      hand_over(step.handovers[i]);
    }
  });
}

}  // namespace

void require_kokkos(const char* call_name) {
  if (Kokkos::is_initialized()) return;
  throw Error(std::string(call_name) +
              ": Kokkos is not running. Call it between Kokkos::initialize and Kokkos::finalize.");
}

template <class Space, class Scalar>
void run_tuned(const Space& space, const Call& call, Scalar alpha, Scalar beta,
               const Options& options) {
  run(
      space, call, alpha != Scalar{}, beta != Scalar{}, options,
      [&](const Lowered& product, Target target, const Plan& plan, void* workspace) {
        const Scalar kept = target == Target::added_to_staged ? 1 : 0;
        launch(space,
               target == Target::output ? make_problem(product, alpha, beta)
                                        : make_problem(product, Scalar{1}, kept),
               plan, workspace);
      },
      [&](const Handover& job) { launch(space, job, alpha, beta); });
}

template <class Space>
void run_generic(const Space& space, const Call& call, bool reads_inputs, bool reads_output,
                 const Options& options, const GenericKernels& kernels) {
  run(
      space, call, reads_inputs, reads_output, options,
      [&](const Lowered& product, Target target, const Plan& plan, void* workspace) {
        if (plan.variant == Variant::none) return;
        const GenericJob job{product,    plan.slices, workspace, static_cast<GenericWay>(plan.size),
                             plan.teams, plan.tile.k};
        target == Target::output ? kernels.multiply(job)
                                 : kernels.stage(job, target == Target::added_to_staged);
      },
      [&](const Handover& job) { kernels.hand_over(job); });
}

template <class Space>
Explanation explain_gemm(const Space& space, const Call& call, const Options& options) {
  require_kokkos(call.name);
  const Lowered product = oriented(call, lower(call, true).product);
  const Device device = device_of(space);
  return describe(product, Planning(call, options, device).plan(product, most_workspace_bytes),
                  device);
}

#define OBLONG_INSTANTIATE(Space, Scalar) \
  template void run_tuned(const Space&, const Call&, Scalar, Scalar, const Options&);
#define OBLONG_INSTANTIATE_ON(Space)                                               \
  OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, Space)                                \
  template void run_generic(const Space&, const Call&, bool, bool, const Options&, \
                            const GenericKernels&);                                \
  template Explanation explain_gemm(const Space&, const Call&, const Options&);
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
