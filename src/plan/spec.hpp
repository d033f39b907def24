// What a kernel tells the planner about itself. A spec knows no Kokkos; see docs/families.md.
#pragma once

#include <limits>
#include <oblong/explanation.hpp>
#include <tuple>
#include <vector>

#include "plan/constants.hpp"
#include "plan/decomposition.hpp"
#include "plan/device.hpp"

namespace oblong::detail {

/// How far the planner has come, so that a spec can leave out candidates that cannot win.
struct Search {
  /// Whether every plan is wanted, also one that a rule of thumb would leave out.
  bool exhaustive = false;
  bool has_plan = false;
  double to_beat = std::numeric_limits<double>::infinity();
};

/// Takes a spec's candidates. It drops those that the device cannot launch.
template <class Params>
class Sink {
 public:
  virtual void offer(const Decomposition& plan, const Params& params) = 0;
  [[nodiscard]] virtual const Search& search() const = 0;

 protected:
  ~Sink() = default;
};

/// A spec derives from this, and adds the members below. A request and a shape are as the kernel
/// takes them, so transposed if the plan is.
///
///   name, needs     A stable name, "family/kernel", and the Capabilities that the kernel needs.
///   takes(scalar)   Whether it is compiled for that ScalarKind.
///   Params          What its launch needs beyond the Decomposition. Plain data.
///   Costs           The constants of its cost model, made from `const Constants&`.
///   candidates(request, device, costs, sink)
///   nanoseconds(plan, params, request, device, costs)
///   explain(plan, params, shape, explanation)   Sets the reason.
///   examples(scalar)   Small requests whose candidates reach everything that it compiles.
///
/// The defaults here keep a kernel away from products that it would get wrong.
struct KernelSpec {
  /// With any of these, a device has a better kernel for the same job.
  static constexpr Capabilities superseded_by{};
  /// Whether a candidate of this kernel ends the search before the kernels listed after it.
  static constexpr bool preempts(const Request& /*request*/) { return false; }
  /// Whether it takes operands that are stored so.
  static constexpr bool takes_formats(const Request& request) { return request.formats.are_own(); }
  /// Whether it takes a k of several segments.
  static constexpr bool takes_segments = false;

  /// Whether this plan may write C over A.
  template <class Params>
  static bool works_in_place(const Decomposition& /*plan*/, const Params& /*params*/,
                             const Request& /*request*/) {
    return false;
  }
};

template <class... Specs>
using Family = std::tuple<Specs...>;

}  // namespace oblong::detail
