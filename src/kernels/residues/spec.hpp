// Double precision on Hopper's INT8 tensor cores, by the Ozaki scheme II: the inputs are scaled to
// integers, and their product is formed exactly, modulo each of some small moduli.
#pragma once

#include "kernels/deep_dmma/spec.hpp"
#include "kernels/residues/sizes.hpp"

namespace oblong::detail {

/// Computes the tiles that the guard refuses.
using ResiduesFallback = DeepDmmaSpec;

struct ResiduesSpec : KernelSpec {
  static constexpr std::string_view name = "residues";
  static constexpr Capabilities needs = ResiduesFallback::needs;
  static constexpr bool takes(ScalarKind scalar) { return !is_single_kind(scalar); }

  struct Params {
    ResiduePanel panel;
    int multiprocessors;
  };

  struct Costs {
    explicit Costs(const Constants& from);

    /// Of one plane of a tile: for each chunk of k, and once.
    double chunk, tile;
    /// In bytes that are read or written.
    double pack_rate, rebuild_rate;
    /// Of the launches that pack an operand, and of those of a panel.
    double pack_launches, panel_launches;
  };

  /// None without a budget.
  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink);
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs);
  static void explain(const Decomposition& plan, const Params& params, const Shape& shape,
                      Explanation& explanation);
  static std::vector<Request> examples(ScalarKind scalar);
};

using ResiduesFamily = Family<ResiduesSpec>;

}  // namespace oblong::detail
