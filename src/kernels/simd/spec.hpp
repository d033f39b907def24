// A CPU's kernels: BLIS's loops around microkernels in vector registers, and dot products.
#pragma once

#include <algorithm>

#include "kernels/simd/sizes.hpp"
#include "plan/spec.hpp"

namespace oblong::detail {

struct SimdSpec : KernelSpec {
  static constexpr std::string_view name = "simd";
  static constexpr Capabilities needs = capability::cpu;
  /// These kernels beat the portable ones wherever they are listed.
  static constexpr bool preempts(const Request& /*request*/) { return true; }
  static constexpr bool takes(ScalarKind /*scalar*/) { return true; }
  static constexpr bool takes_formats(const Request& request) {
    const auto is_whole = [](Format x) { return x == Format::own || x == Format::unaligned; };
    const auto reads = [&](Format x) {
      return is_whole(x) || (x == Format::narrow && has_narrow(request.scalar));
    };
    return reads(request.formats.a) && reads(request.formats.b) && is_whole(request.formats.c);
  }

  /// Whether one product of these sides, with the scalar's own inputs, takes the small loop.
  static constexpr bool is_small(Index m, Index n, Index k, ScalarKind scalar) {
    return std::min({m, n, k}) >= 2 && std::max({m, n, k}) <= small_side &&
           (!is_complex_kind(scalar) || m * n * k <= Index{48} * 48 * 48);
  }

  struct Params {
    Simd simd;
    SimdLoop loop;
    /// BLIS's nc: the columns of B that a team keeps at a time.
    int block_n;
    /// If not 0, a pass is summed in scratch, so many columns at a time, and only then added to C.
    int staged_cols;
    bool in_place;
    /// The work tiles that a team takes, one after another.
    int tiles_per_team;
  };

  /// In cycles.
  struct Costs {
    explicit Costs(const Constants& from);

    double cycles_per_nanosecond;
    /// Of entering and leaving a microkernel.
    double call;
    /// Of a value of k of an A that lies across, which is a cache line of its own and often a page.
    double gather;
    /// Of storing an element, and a row, of a C that runs down.
    double scattered_store, scattered_row;
    /// Of copying an element for the dot products, and the factor for their vectors, which mostly
    /// straddle two cache lines.
    double dot_copy, dot_straddle;
  };

  /// None for a product that the portable kernels take better, or alone.
  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink);
  static bool works_in_place(const Decomposition& plan, const Params& params,
                             const Request& request);
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs);
  static void explain(const Decomposition& plan, const Params& params, const Shape& shape,
                      Explanation& explanation);
  static std::vector<Request> examples(ScalarKind scalar) { return {{{1, 1, 1, 1}, scalar}}; }
};

using SimdFamily = Family<SimdSpec>;

}  // namespace oblong::detail
