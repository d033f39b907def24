// Candidates for the kernels of thin products. Their tiles follow the product's widths.
#pragma once

#include <functional>

#include "kernels/common/planning/cost_model.hpp"
#include "kernels/common/planning/panel_sizes.hpp"

namespace oblong::detail {

/// These kernels' accumulators are in double at least, so only their indices limit a slice.
inline constexpr Index longest_slice = Index{1} << 24;

/// Of the fewest tiles of at most `widest`, each of which starts on a sector.
int even_width(Index extent, int widest);

/// Offers `plan` unsplit, with k split to fill up to two waves, and to fill `most_waves`.
void list_k_splits(Decomposition plan, const Request& request, const Device& device, int most_waves,
                   const std::function<void(const Decomposition&)>& offer);

/// What both kinds of panel kernel are to the planner.
struct PanelKernel {
  PanelFormat format;
  int config;
  Resources resources;
};

/// The part of a spec that the updates share.
struct UpdateSpec : KernelSpec {
  using Params = UpdateParams;

  static bool works_in_place(const Decomposition& plan, const Params& /*params*/,
                             const Request& request) {
    return owns_its_rows(plan, request);
  }
  static void explain(const Decomposition& plan, const Params& params, const Shape& shape,
                      Explanation& explanation);

  /// With tiles of at most `widest` columns.
  static void list(const PanelKernel& kernel, int widest, const Request& request,
                   Sink<Params>& sink);
};

/// The part of a spec that the inner products share.
struct InnerProductSpec : KernelSpec {
  using Params = InnerProductParams;
  static constexpr bool takes_segments = true;

  static bool works_in_place(const Decomposition& plan, const Params& /*params*/,
                             const Request& request) {
    return owns_its_rows(plan, request);
  }
  static void explain(const Decomposition& plan, const Params& params, const Shape& shape,
                      Explanation& explanation);
  static std::string reason(const Decomposition& plan);

  /// With tiles of at most `largest`.
  static void list(const PanelKernel& kernel, const Tile& largest, const Request& request,
                   const Device& device, Sink<Params>& sink);
  /// A product of this shape, as one segment and as two.
  static void add_examples(std::vector<Request>& examples, Index m, Index n, ScalarKind scalar);
};

}  // namespace oblong::detail
