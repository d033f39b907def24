// The compiled side of every call: check, plan, find workspace, launch.
#include <functional>
#include <new>
#include <oblong/detail/dispatch.hpp>
#include <oblong/detail/variable.hpp>
#include <oblong/explain.hpp>
#include <string>

#include "arch/scalars.hpp"
#include "arch/spaces.hpp"
#include "plan/budget.hpp"
#include "plan/describe.hpp"
#include "problem/checks.hpp"
#include "problem/lower.hpp"
#include "problem/refuse.hpp"
#include "runtime/call_plan.hpp"
#include "runtime/device.hpp"
#include "runtime/host_scratch.hpp"
#include "runtime/launch.hpp"
#include "runtime/log.hpp"
#include "runtime/planning.hpp"
#include "runtime/prepare.hpp"
#include "runtime/reach.hpp"
#include "runtime/workspace.hpp"

namespace oblong::detail {
namespace {

/// The caller's workspace or else the library's, and a host's scratch.
template <class Space>
class CallMemory {
 public:
  CallMemory(const Space& space, const Call& call, const Options& options, const CallPlan& plans) {
    const Index workspace_bytes = plans.workspace_bytes();
    const std::size_t scratch_bytes = host_scratch_bytes(space, plans.thread_scratch_bytes());
    const auto take = [&](std::optional<Workspace<Space>>& pooled, std::size_t bytes, Use use) {
      if (pooled.emplace(space, bytes, use).data() == nullptr) refuse(call, pooled->shortage());
      return pooled->data();
    };
    if (workspace_bytes > 0 && has_own_workspace(options)) {
      // A step's workspace is its block call's, which under capture has no place yet.
      call.purpose == Purpose::call ? check_own_workspace(space, call, options, workspace_bytes)
                                    : check_workspace(call, options, workspace_bytes);
      memory_.workspace = options.workspace;
    } else if (workspace_bytes > 0) {
      memory_.workspace =
          take(workspace_, static_cast<std::size_t>(workspace_bytes), Use::workspace);
    }
    if (scratch_bytes > 0) memory_.host_scratch = take(scratch_, scratch_bytes, Use::scratch);
  }

  /// With the workspace from that byte on.
  [[nodiscard]] LaunchMemory from(Index byte) const {
    return {static_cast<char*>(memory_.workspace) + byte, memory_.host_scratch};
  }

 private:
  std::optional<Workspace<Space>> workspace_, scratch_;
  LaunchMemory memory_;
};

// Nothing is launched until nothing can go wrong. `multiply` takes a product, its target, its plan
// and its memory.
template <class Space, class Multiply, class WriteBack>
void run(const Space& space, const Call& call, bool reads_inputs, bool reads_output,
         const Options& options, const Multiply& multiply, const WriteBack& write_back) try {
  require_kokkos(call.name);
  const Nest nest = lower(call, reads_inputs);
  const DriverScope<Space> scope(&space);
  check_reach(space, call, nest.product.shape);
  CallPlan plans = CallPlan::best(call, nest, options, device_of(space));
  prepare(space, call);
  if (plans.has_kernel_workspace() && !has_own_workspace(options) && is_captured(space)) {
    // A graph takes its memory when it is launched, too late to fall back.
    plans = plans.without_budget().value_or(plans);
    // A call that can do without workspace adds no allocation to a graph, and needs no memory pool.
    plans = plans.without_workspace().value_or(plans);
  }
  std::optional<CallMemory<Space>> memory;
  while (!memory) {
    try {
      memory.emplace(space, call, options, plans);
    } catch (const Refusal&) {
      std::optional<CallPlan> leaner = plans.without_budget();
      if (!leaner) leaner = plans.without_workspace();
      if (!leaner) throw;
      plans = *leaner;
    }
  }

  if (call.purpose == Purpose::rehearsal) return;
  if (call.purpose == Purpose::call)
    log_call(call, nest, reads_output, plans.variant().name(), Space::name());
  const auto run_step = [&](PlannedStep step) {
    if (step.target != Target::output) step.product.c.data = memory->from(0).workspace;
    multiply(step.product, step.target, step.plan, memory->from(plans.staged_bytes()));
    for (int i = 0; i < step.writeback_count; ++i) {
      step.writebacks[i].sums.data = memory->from(0).workspace;
      write_back(step.writebacks[i]);
    }
  };
  // By reference, so that std::function allocates nothing.
  plans.for_each(std::cref(run_step));
} catch (const std::bad_alloc&) {
  // No Refusal, since this may come between two launches.
  throw Error(message_of(call, "no memory to check and plan the call"));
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
      [&](const Lowered& product, Target target, const Plan& plan, const LaunchMemory& memory) {
        const Scalar kept = target == Target::added_to_staged ? 1 : 0;
        launch(space,
               target == Target::output ? make_problem(product, alpha, beta)
                                        : make_problem(product, Scalar{1}, kept),
               plan, memory);
      },
      [&](const Writeback& job) { launch(space, job, alpha, beta); });
}

template <class Space>
void run_generic(const Space& space, const Call& call, bool reads_inputs, bool reads_output,
                 const Options& options, const GenericKernels& kernels) {
  run(
      space, call, reads_inputs, reads_output, options,
      [&](const Lowered& product, Target target, const Plan& plan, const LaunchMemory& memory) {
        if (plan.variant == variants::none) return;
        const GenericJob job{product,
                             plan.slices,
                             memory.workspace,
                             std::get<GenericWay>(plan.choice),
                             static_cast<int>(plan.teams),
                             plan.tile.k};
        target == Target::output ? kernels.multiply(job)
                                 : kernels.stage(job, target == Target::added_to_staged);
      },
      [&](const Writeback& job) { kernels.write_back(job); });
}

template <class Space>
Explanation explain_gemm(const Space& space, const Call& call, const Options& options) {
  require_kokkos(call.name);
  const Lowered product = lower(call, true).product;
  const DriverScope<Space> scope(&space);
  check_reach(space, call, product.shape);
  const Device device = device_of(space);
  const Planning planning(call, options, device);
  const Plan plan = planning.plan(product, most_workspace_bytes);
  const Plan unlimited = planning.with_budget(unlimited_budget).plan(product, most_workspace_bytes);
  Explanation explanation = describe(product.shape, plan, device);
  describe_budget_gain(plan, planning.budget(), unlimited, explanation);
  return explanation;
}

template <class Space>
void check_variable_call(const Space& space, const Unfit& unfit, const void* list) {
  constexpr const char* name = "oblong::batched_gemm";
  require_kokkos(name);
  if (unfit.name != nullptr) throw Error(name + (": " + cause_of(unfit)) + ".");
  const DriverScope<Space> scope(&space);
  if (const auto gpu = foreign_gpu(space, list))
    throw Error(name + (": " + on_foreign_gpu("the batch", *gpu)) + ".");
}

template <class Space>
void check_variable_reach(const Space& space, const ProductRef* products, std::size_t count) {
  const DriverScope<Space> scope(&space);
  for (std::size_t i = 0; i < count; ++i) {
    const auto& [a, b, c] = products[i];
    for (const auto& [role, matrix] : {std::pair("A", a), std::pair("B", b), std::pair("C", c)}) {
      if (matrix.rows == 0 || matrix.cols == 0) continue;
      if (const auto gpu = foreign_gpu(space, matrix.data)) {
        throw Error("oblong::VariableBatch, product " + std::to_string(i) + ": " +
                    on_foreign_gpu(role, *gpu) + ".");
      }
    }
  }
}

#define OBLONG_INSTANTIATE(Space, Scalar) \
  template void run_tuned(const Space&, const Call&, Scalar, Scalar, const Options&);
#define OBLONG_INSTANTIATE_ON(Space)                                                \
  OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, Space)                                 \
  template void run_generic(const Space&, const Call&, bool, bool, const Options&,  \
                            const GenericKernels&);                                 \
  template void check_variable_call(const Space&, const Unfit&, const void*);       \
  template void check_variable_reach(const Space&, const ProductRef*, std::size_t); \
  template Explanation explain_gemm(const Space&, const Call&, const Options&);
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
