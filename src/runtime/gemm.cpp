// The compiled side of oblong::gemm and oblong::explain: check, plan, launch.
#include <oblong/explain.hpp>
#include <oblong/gemm.hpp>
#include <string>

#include "arch/spaces.hpp"
#include "plan/describe.hpp"
#include "problem/lower.hpp"
#include "problem/refuse.hpp"
#include "runtime/device.hpp"
#include "runtime/launch.hpp"

namespace oblong::detail {
namespace {

Plan plan_call(const Call& call, const Lowered& lowered, const Options& options,
               const Device& device) {
  const Request request{lowered.shape, static_cast<Index>(call.scalar_bytes), options.tensor_cores};
  const std::optional<Plan> plan = make_plan(request, device);
  if (!plan) refuse(call, "C has more tiles than one launch can number");
  return *plan;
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
  require_kokkos(call.name);
  const Lowered lowered = lower(call, alpha != Scalar{});
  const Plan plan = plan_call(call, lowered, options, device_of(space));
  if (!launch(space, make_problem(lowered, alpha, beta), plan)) {
    refuse(call, "no memory for " + std::to_string(plan.workspace_bytes) + " bytes of workspace");
  }
}

template <class Space>
Explanation explain_gemm(const Space& space, const Call& call, const Options& options) {
  require_kokkos(call.name);
  const Lowered lowered = lower(call, true);
  const Device device = device_of(space);
  return describe(lowered, plan_call(call, lowered, options, device), device);
}

#define OBLONG_INSTANTIATE(Space)                                                  \
  template void run_gemm(const Space&, const Call&, float, float, const Options&); \
  template Explanation explain_gemm(const Space&, const Call&, const Options&);
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE)

}  // namespace oblong::detail
