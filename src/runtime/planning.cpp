#include "runtime/planning.hpp"

#include <array>
#include <cstdint>

#include "plan/profile.hpp"

namespace oblong::detail {
namespace {

// Planning takes as long as a launch or longer, and solvers repeat their shapes: GMRES has two for
// each vector of its basis.
const std::optional<Plan>& remembered_plan(const Request& request, const Device& device) {
  using Key = std::array<Index, 19>;
  struct Entry {
    Key key;
    std::optional<Plan> plan;
  };
  thread_local std::array<Entry, 251> entries{};
  Index flags = 0;
  for (const bool flag :
       {request.tensor_cores, request.a_along_k, request.b_along_k, request.c_aligned,
        request.c_down, request.one_input, request.in_place, request.a_along_batch,
        request.b_along_batch, request.c_along_batch, request.a_shared, request.b_shared,
        request.upper_only, request.exact_inputs, request.kernel_workspace, request.a_scattered,
        request.b_scattered}) {
    flags = 2 * flags + (flag ? 1 : 0);
  }
  for (const Format format : {request.formats.a, request.formats.b, request.formats.c})
    flags = 8 * flags + static_cast<Index>(format);
  const Shape& shape = request.shape;
  const Limits& limits = device.limits;
  const Key key{shape.m,
                shape.n,
                shape.k,
                shape.batch,
                request.segments,
                static_cast<Index>(request.scalar),
                flags,
                request.most_workspace,
                request.budget,
                device.capabilities.bits(),
                reinterpret_cast<std::intptr_t>(device.name),
                device.multiprocessors,
                device.threads,
                limits.team_threads,
                limits.team_scratch_bytes,
                limits.threads,
                limits.scratch_bytes,
                limits.teams,
                limits.deep_scratch_bytes};
  std::size_t hash = 0;
  for (const Index part : key) hash = hash * 1000003 + static_cast<std::size_t>(part);
  Entry& entry = entries[hash % entries.size()];
  if (entry.key != key) entry = {key, make_plan(request, device, profile_for(device.name))};
  return entry.plan;
}

}  // namespace

std::optional<Plan> Planning::plan(const Lowered& product, Index most_workspace,
                                   bool upper_only) const {
  const bool generic = route_.way == Route::Way::generic;
  Request request = generic ? make_generic_request(product)
                            : make_request(product, route_.scalar, tensor_cores_, route_.formats);
  request.upper_only = upper_only;
  request.exact_inputs = exact_inputs_;
  request.most_workspace = most_workspace;
  request.budget = budget_;
  request.kernel_workspace = kernel_workspace_;
  if (route_.way == Route::Way::by_parts) {
    // Two parts are too few for the kernels of interleaved batches.
    request.a_along_batch = request.b_along_batch = request.c_along_batch = false;
    request.c_aligned = false;
  }
  if (generic) return make_generic_plan(request, static_cast<Index>(call_->sum_bytes), device_);
  return remembered_plan(request, device_);
}

std::optional<Plan> Planning::plan_in_place(const Lowered& product) const {
  if (route_.way == Route::Way::generic) return {};
  Request request = make_request(product, route_.scalar, tensor_cores_, route_.formats);
  request.in_place = true;
  request.kernel_workspace = kernel_workspace_;
  return remembered_plan(request, device_);
}

}  // namespace oblong::detail
