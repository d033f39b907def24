// Inputs of half_t or bhalf_t, summed in float on Hopper's tensor cores.
#pragma once

#include "kernels/half/sizes.hpp"
#include "plan/spec.hpp"

namespace oblong::detail {

struct HalfSpec : KernelSpec {
  static constexpr std::string_view name = "half";
  static constexpr Capabilities needs = capability::gpu | capability::wgmma;
  static constexpr bool takes(ScalarKind scalar) {
    return compiles_half && scalar == ScalarKind::float32;
  }
  /// Both inputs alike, and C as they are or of float.
  static constexpr bool takes_formats(const Request& request) {
    const auto& [a, b, c] = request.formats;
    return is_16_bit(a) && b == a && (c == a || c == Format::own);
  }

  struct Params {
    /// Of half_tile_widths.
    int width;
  };

  /// It has no rival, so a rule ranks its plans.
  struct Costs {
    explicit Costs(const Constants& /*from*/) {}
  };

  /// None where the generic kernels are faster: for a tiny C, and for small or interleaved batches.
  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink);
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs);
  static void explain(const Decomposition& plan, const Params& params, const Shape& shape,
                      Explanation& explanation);
  static std::vector<Request> examples(ScalarKind scalar);
};

using HalfFamily = Family<HalfSpec>;

}  // namespace oblong::detail
