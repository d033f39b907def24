// The compiled side of every call: check, plan, find workspace, launch.
#include <functional>
#include <new>
#include <oblong/detail/dispatch.hpp>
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

// Makes a step's pointers point into the workspace.
void place_in_workspace(Step& step, void* sums, void* widened) {
  const auto from = [](void* start, const void* offset) {
    return offset_by(start, reinterpret_cast<std::intptr_t>(offset));
  };
  if (step.target == Target::staged) step.product.c.data = from(sums, step.product.c.data);
  for (int i = 0; i < step.writeback_count; ++i) step.writebacks[i].sums.data = sums;
  for (int i = 0; i < step.widening_count; ++i) {
    Widening& job = step.widenings[i];
    job.to = from(widened, job.to);
    (job.of_b ? step.product.b : step.product.a).data = job.to;
  }
}

template <class Space, class Scalar>
void launch_step(const Space& space, const Step& step, const Plan& plan, const LaunchMemory& memory,
                 Scalar alpha, Scalar beta) {
  if (step.target == Target::staged) {
    alpha = 1;
    beta = 0;
  }
  launch(space,
         make_problem(step.product, step.negated ? -alpha : alpha, step.adds ? Scalar{1} : beta),
         plan, memory);
}

template <class Scalar>
Scalar coefficient_as(const ComplexDouble& value) {
  if constexpr (is_complex<Scalar>) {
    return convert<Scalar>(value);
  } else {
    return static_cast<Scalar>(value.real());
  }
}

// Nothing is launched until nothing can go wrong. `multiply` takes a step, its route, its plan and
// its memory.
template <class Space, class Multiply, class WriteBack>
void run(const Space& space, const Call& call, bool reads_inputs, bool reads_output,
         const Options& options, const Multiply& multiply, const WriteBack& write_back) try {
  require_kokkos(call.name);
  const Nest nest = lower(call, reads_inputs);
  const DriverScope<Space> scope(&space);
  check_reach(space, call, nest.product.shape);
  const auto own_bytes =
      static_cast<Index>(std::min<std::size_t>(options.workspace_bytes, unlimited_budget));
  CallPlan plans = CallPlan::best(call, nest, Planning(call, options, device_of(space)),
                                  options.workspace == nullptr ? unlimited_budget : own_bytes);
  prepare(space, call);
  if (plans.has_optional_workspace() && !has_own_workspace(options) && is_captured(space)) {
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
    log_call(call, nest, reads_output, plans.first_plan().variant.name(), Space::name());
  const auto run_step = [&](Step step, const Plan& plan) {
    place_in_workspace(step, memory->from(0).workspace,
                       memory->from(plans.widened_start()).workspace);
    multiply(step, plans.route(), plan, memory->from(plans.plan_start()));
    for (int i = 0; i < step.writeback_count; ++i) write_back(step.writebacks[i]);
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
      [&](const Step& step, const Route& /*route*/, const Plan& plan, const LaunchMemory& memory) {
        launch_step(space, step, plan, memory, alpha, beta);
      },
      [&](const Writeback& job) { launch(space, job, alpha, beta); });
}

template <class Space>
void run_generic(const Space& space, const Call& call, bool reads_inputs, bool reads_output,
                 const Options& options, const GenericKernels& kernels) {
  run(
      space, call, reads_inputs, reads_output, options,
      [&](const Step& step, const Route& route, const Plan& plan, const LaunchMemory& memory) {
        for (int i = 0; i < step.widening_count; ++i) kernels.widen(step.widenings[i]);
        with_compiled_scalar(route.scalar, [&](auto zero) {
          using Scalar = decltype(zero);
          launch_step(space, step, plan, memory, coefficient_as<Scalar>(kernels.alpha()),
                      coefficient_as<Scalar>(kernels.beta()));
        });
        if (plan.variant != variants::generic) return;
        const GenericJob job{step.product,
                             plan.slices,
                             memory.workspace,
                             std::get<GenericWay>(plan.choice),
                             static_cast<int>(plan.teams),
                             plan.tile.k};
        step.target == Target::output ? kernels.multiply(job) : kernels.stage(job, step.adds);
      },
      [&](const Writeback& job) { kernels.write_back(job); });
}

template <class Space>
Explanation explain_gemm(const Space& space, const Call& call, const Options& options) {
  require_kokkos(call.name);
  const Nest nest = lower(call, true);
  const DriverScope<Space> scope(&space);
  check_reach(space, call, nest.product.shape);
  const Device device = device_of(space);
  const Planning planning(call, options, device);
  const CallPlan plans = CallPlan::best(call, nest, planning);
  const CallPlan unlimited = CallPlan::best(call, nest, planning.with_budget(unlimited_budget));
  Explanation explanation = describe(plans.first_shape(), plans.first_plan(), device);
  explanation.reason += reason_of(plans.route());
  explanation.m = nest.product.shape.m;
  explanation.n = nest.product.shape.n;
  explanation.k = nest.product.shape.k;
  explanation.workspace_bytes = plans.workspace_bytes();
  describe_budget_gain(plans.first_plan(), planning.budget(), unlimited.first_plan(), explanation);
  return explanation;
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
