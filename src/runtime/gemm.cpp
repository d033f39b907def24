// The compiled side of oblong::gemm and oblong::explain: check, plan, launch.
#include <array>
#include <oblong/explain.hpp>
#include <oblong/gemm.hpp>
#include <string>

#include "arch/scalars.hpp"
#include "arch/spaces.hpp"
#include "plan/describe.hpp"
#include "problem/lower.hpp"
#include "problem/refuse.hpp"
#include "runtime/device.hpp"
#include "runtime/launch.hpp"
#include "runtime/log.hpp"
#include "runtime/prepare.hpp"
#include "runtime/workspace.hpp"

namespace oblong::detail {
namespace {

// Planning takes about as long as a launch, and solvers repeat their shapes.
const std::optional<Plan>& remembered_plan(const Request& request, const Device& device) {
  using Key = std::array<Index, 11>;
  struct Entry {
    Key key;
    std::optional<Plan> plan;
  };
  thread_local std::array<Entry, 31> entries{};
  const Shape& shape = request.shape;
  const Key key{shape.m,
                shape.n,
                shape.k,
                shape.batch,
                static_cast<Index>(request.scalar),
                static_cast<Index>(request.tensor_cores),
                static_cast<Index>(request.a_along_k),
                static_cast<Index>(request.b_along_k),
                static_cast<Index>(request.c_aligned),
                static_cast<Index>(device.hardware),
                device.multiprocessors};
  std::size_t hash = 0;
  for (const Index part : key) hash = hash * 1000003 + static_cast<std::size_t>(part);
  Entry& entry = entries[hash % entries.size()];
  if (entry.key != key) entry = {key, make_plan(request, device)};
  return entry.plan;
}

Plan plan_call(const Call& call, const Lowered& lowered, const Options& options,
               const Device& device) {
  if (call.generic)
    return make_generic_plan(lowered.shape, static_cast<Index>(call.sum_bytes), device);
  const Request request = make_request(lowered, call.scalar, options.tensor_cores);
  const std::optional<Plan>& plan = remembered_plan(request, device);
  if (!plan) refuse(call, "C has more tiles than one launch can number");
  return *plan;
}

bool has_own_workspace(const Options& options) {
  return options.workspace != nullptr || options.workspace_bytes != 0;
}

// Calls `launch(lowered, plan, workspace)` once nothing can go wrong.
template <class Space, class Launch>
void run(const Space& space, const Call& call, bool reads_inputs, bool reads_output,
         const Options& options, const Launch& launch) {
  require_kokkos(call.name);
  const Lowered lowered = lower(call, reads_inputs);
  const Plan plan = plan_call(call, lowered, options, device_of(space));
  prepare(space, call);
  std::optional<Workspace<Space>> pooled;
  void* workspace = options.workspace;
  if (plan.workspace_bytes > 0 && has_own_workspace(options)) {
    check_workspace(call, options, plan.workspace_bytes);
    if (!can_reach(space, workspace))
      refuse(call, "the execution space cannot reach the workspace");
  } else if (plan.workspace_bytes > 0) {
    workspace = pooled.emplace(space, static_cast<std::size_t>(plan.workspace_bytes)).data();
    if (workspace == nullptr) {
      refuse(call, "no memory for " + std::to_string(plan.workspace_bytes) + " bytes of workspace");
    }
  }
  log_call(call, lowered, reads_output, name_of(plan.variant), Space::name());
  launch(lowered, plan, workspace);
}

}  // namespace

void require_kokkos(const char* call_name) {
  if (Kokkos::is_initialized()) return;
  throw Error(std::string(call_name) +
              ": Kokkos is not running. Call it between Kokkos::initialize and Kokkos::finalize.");
}

template <class Space, class Scalar>
void run_gemm(const Space& space, const Call& call, Scalar alpha, Scalar beta,
              const Options& options) {
  run(space, call, alpha != Scalar{}, beta != Scalar{}, options,
      [&](const Lowered& lowered, const Plan& plan, void* workspace) {
        launch(space, make_problem(lowered, alpha, beta), plan, workspace);
      });
}

template <class Space>
void run_generic(const Space& space, const Call& call, bool reads_inputs, bool reads_output,
                 const Options& options, void (*launch)(const GenericJob&, const void*),
                 const void* context) {
  run(space, call, reads_inputs, reads_output, options,
      [&](const Lowered& lowered, const Plan& plan, void* workspace) {
        if (plan.variant != Variant::none) launch({lowered, plan.slices, workspace}, context);
      });
}

template <class Space>
Explanation explain_gemm(const Space& space, const Call& call, const Options& options) {
  require_kokkos(call.name);
  const Lowered lowered = lower(call, true);
  const Device device = device_of(space);
  return describe(lowered, plan_call(call, lowered, options, device), device);
}

#define OBLONG_INSTANTIATE(Space, Scalar) \
  template void run_gemm(const Space&, const Call&, Scalar, Scalar, const Options&);
#define OBLONG_INSTANTIATE_ON(Space)                                                \
  OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, Space)                                 \
  template void run_generic(const Space&, const Call&, bool, bool, const Options&,  \
                            void (*)(const GenericJob&, const void*), const void*); \
  template Explanation explain_gemm(const Space&, const Call&, const Options&);
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
