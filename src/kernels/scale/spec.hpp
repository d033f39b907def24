// C = beta C, for a product that has no terms.
#pragma once

#include "plan/spec.hpp"

namespace oblong::detail {

struct ScaleSpec : KernelSpec {
  static constexpr std::string_view name = "scale";
  static constexpr Variant variant{"oblong::scale"};
  static constexpr Capabilities needs{};
  /// No other kernel is asked about a k of 0.
  static constexpr bool preempts(const Request& /*request*/) { return true; }
  static constexpr bool takes_segments = true;
  static constexpr bool takes(ScalarKind /*scalar*/) { return true; }

  struct Params {};
  struct Costs {
    explicit Costs(const Constants& /*from*/) {}
  };

  static void candidates(const Request& request, const Device& /*device*/, const Costs& /*costs*/,
                         Sink<Params>& sink) {
    if (request.shape.k == 0 && !request.alternate) sink.offer({variant}, {});
  }
  static bool works_in_place(const Decomposition& /*plan*/, const Params& /*params*/,
                             const Request& /*request*/) {
    return true;
  }
  static double nanoseconds(const Decomposition& /*plan*/, const Params& /*params*/,
                            const Request& /*request*/, const Device& /*device*/,
                            const Costs& /*costs*/) {
    return 0;
  }
  static void explain(const Decomposition& /*plan*/, const Params& /*params*/,
                      const Shape& /*shape*/, Explanation& explanation) {
    explanation.reason = "k is 0, so C is only scaled by beta";
  }
  static std::vector<Request> examples(ScalarKind scalar) { return {{{1, 1, 0, 1}, scalar}}; }
};

using ScaleFamily = Family<ScaleSpec>;

}  // namespace oblong::detail
