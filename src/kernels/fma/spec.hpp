// The portable kernels: plain multiply-adds, for every back end. A host runs them only where the
// simd family has no plan, and ranks them by fixed rules, so a profile holds only a GPU's costs.
#pragma once

#include "kernels/common/planning/panel_model.hpp"
#include "kernels/common/planning/panel_plans.hpp"
#include "kernels/common/planning/tiled_spec.hpp"
#include "kernels/fma/sizes.hpp"

namespace oblong::detail {

struct FmaTileCosts {
  explicit FmaTileCosts(const Constants& from);

  MemoryRates rates;
  OverheadCosts overhead;
  /// By ScalarKind: a multiprocessor's real multiply-adds per nanosecond.
  double rate[4];
  /// Of moving one element to shared memory. The others are as in TileCosts.
  double staging, tile, start, alone, unaligned;
};

template <class Derived>
struct FmaTiledSpec : TiledSpec<Derived> {
  static constexpr Capabilities needs{}, superseded_by = capability::fp64_mma;
  static constexpr int configs = fma_configs;
  static constexpr bool takes(ScalarKind /*scalar*/) { return true; }

  static bool works_in_place(const Decomposition& plan,
                             const typename TiledSpec<Derived>::Params& /*params*/,
                             const Request& request) {
    return owns_its_rows(plan, request);
  }
};

struct FmaBlockedSpec : FmaTiledSpec<FmaBlockedSpec> {
  static constexpr std::string_view name = "fma/blocked";

  struct Costs : FmaTileCosts {
    explicit Costs(const Constants& from)
        : FmaTileCosts(from),
          partitioned_tile(from("partitioned_tile")),
          config(config_factors<fma_configs>(from)) {}
    /// Of a tile whose lanes add up their partitions of k.
    double partitioned_tile;
    std::array<double, fma_configs> config;
  };

  static bool lists(int config, const Request& request, const Device& device, const Search& search);
  static TiledKernel kernel(int config, const Request& request, const Device& device,
                            const Costs& costs);
};

struct FmaSmallKSpec : FmaTiledSpec<FmaSmallKSpec> {
  static constexpr std::string_view name = "fma/small_k";
  using Costs = FmaTileCosts;

  static bool lists(int config, const Request& request, const Device& device, const Search& search);
  static TiledKernel kernel(int config, const Request& request, const Device& device,
                            const Costs& costs);
};

struct FmaUpdateSpec : UpdateSpec {
  static constexpr std::string_view name = "fma/update";
  static constexpr Capabilities needs{};
  static constexpr bool takes(ScalarKind /*scalar*/) { return true; }

  struct Costs : UpdateCosts {
    explicit Costs(const Constants& from)
        : UpdateCosts(from), copy(from("copy")), multiply_add(from("multiply_add")) {}
    /// Of one element by one thread, and of a thread's step along k.
    double copy, multiply_add;
  };

  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink);
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs);
  static std::vector<Request> examples(ScalarKind scalar) { return {{{1, 1, 1, 1}, scalar}}; }
};

struct FmaInnerProductSpec : InnerProductSpec {
  static constexpr std::string_view name = "fma/inner_product";
  static constexpr Capabilities needs{}, superseded_by = capability::fp64_mma;
  static constexpr bool takes(ScalarKind /*scalar*/) { return true; }

  struct Costs : InnerProductCosts {
    explicit Costs(const Constants& from)
        : InnerProductCosts(from), copy(from("copy")), multiply_add(from("multiply_add")) {}
    /// Of one element by one thread.
    double copy, multiply_add;
  };

  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink);
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs);
  static std::vector<Request> examples(ScalarKind scalar);
};

using FmaFamily = Family<FmaUpdateSpec, FmaInnerProductSpec, FmaSmallKSpec, FmaBlockedSpec>;

}  // namespace oblong::detail
