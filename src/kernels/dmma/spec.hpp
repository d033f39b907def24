// The kernels on the FP64 tensor cores (DMMA). They take all four scalars, and widen single
// precision as they load it.
#pragma once

#include <iterator>

#include "kernels/common/planning/panel_model.hpp"
#include "kernels/common/planning/panel_plans.hpp"
#include "kernels/common/planning/tiled_spec.hpp"
#include "kernels/dmma/sizes.hpp"

namespace oblong::detail {

inline constexpr Capabilities dmma_needs = capability::gpu | capability::fp64_mma;

/// Beside Hopper's. Ampere's instruction runs at half the rate on an H100, and an A100 has half as
/// much of it for each byte of bandwidth.
constexpr double dmma_speed(const Device& device) {
  return device.capabilities.has(capability::wide_fp64_mma) ? 1 : 0.5;
}

/// Of one step along k, for a class of tiles.
struct DmmaStepCosts {
  DmmaStepCosts(const Constants& from, const std::string& tiles);

  /// Factors on real products, by whether A and whether B runs along k.
  double slowdown[2][2];
  /// What a step takes beside its products, and the least that a team takes for it.
  double overhead, latency;
};

struct DmmaTileCosts {
  explicit DmmaTileCosts(const Constants& from);

  MemoryRates rates;
  OverheadCosts overhead;
  /// A multiprocessor's real multiply-adds per nanosecond.
  double rate;
  /// Tiles of up to 64 columns load more of A for their products, and lose by an A that lies
  /// across.
  DmmaStepCosts narrow;
  /// The factor on a step's overhead for a single-precision A that lies across.
  double single_across;
  /// As in TileCosts. Warps write the sectors that they share at different times, so an unaligned C
  /// costs much, and differently if it runs down.
  double tile, start, alone, unaligned, unaligned_down;
};

template <class Derived>
struct DmmaTiledSpec : TiledSpec<Derived> {
  static constexpr Capabilities needs = dmma_needs;
  static constexpr bool takes(ScalarKind /*scalar*/) { return true; }

  static bool works_in_place(const Decomposition& plan,
                             const typename TiledSpec<Derived>::Params& /*params*/,
                             const Request& request) {
    return owns_its_rows(plan, request);
  }
};

struct DmmaBlockedSpec : DmmaTiledSpec<DmmaBlockedSpec> {
  static constexpr std::string_view name = "dmma/blocked";
  static constexpr int configs = std::size(dmma_blocked_configs);
  static bool takes_formats(const Request& request) { return is_own_or_narrow_a(request); }
  static std::vector<Request> examples(ScalarKind scalar) {
    return with_narrow_examples(TiledSpec::examples(scalar));
  }

  struct Costs : DmmaTileCosts {
    explicit Costs(const Constants& from);

    /// Wide tiles wait for an A along k while they read a B by rows in narrow loads. The tile of 64
    /// columns and one chunk has the registers to load well ahead, and loses little.
    DmmaStepCosts wide, ahead;
    /// What each further chunk of a stage adds to a step's overhead, as a share of it.
    double further_chunk;
    /// The largest team keeps the tensor cores busy alone, but no other works while it starts and
    /// stores.
    double largest_start, largest_alone, largest_later_waves;
    std::array<double, configs> config;
  };

  static bool lists(int config, const Request& request, const Device& device, const Search& search);
  static TiledKernel kernel(int config, const Request& request, const Device& device,
                            const Costs& costs);
};

struct DmmaSmallKSpec : DmmaTiledSpec<DmmaSmallKSpec> {
  static constexpr std::string_view name = "dmma/small_k";
  static constexpr int configs = std::size(dmma_small_k_configs);
  using Costs = DmmaTileCosts;

  static bool lists(int config, const Request& request, const Device& device, const Search& search);
  static TiledKernel kernel(int config, const Request& request, const Device& device,
                            const Costs& costs);
};

struct DmmaUpdateSpec : UpdateSpec {
  static constexpr std::string_view name = "dmma/update";
  static constexpr Capabilities needs = dmma_needs;
  static constexpr bool takes(ScalarKind /*scalar*/) { return true; }
  static bool takes_formats(const Request& request) { return is_own_or_narrow_a(request); }

  struct Costs : UpdateCosts {
    explicit Costs(const Constants& from);

    /// Of one element by one thread, and of storing one, in such copies.
    double copy, store;
    /// Of a warp's 16 rows, of each step along k in them, and the factor for single precision.
    double rows, step, single;
    /// Of a multiprocessor's tensor cores.
    double instruction;
    /// Unaligned copies pass through the L1 cache, which a fifth team's shared memory takes away.
    double no_l1_cache;
    /// The deepest size has short panels. They store an aligned C faster along its rows.
    double along_rows;
    std::array<double, std::size(dmma_update_configs)> config;
  };

  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink);
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs);
  static std::vector<Request> examples(ScalarKind scalar);
};

struct DmmaInnerProductSpec : InnerProductSpec {
  static constexpr std::string_view name = "dmma/inner_product";
  static constexpr Capabilities needs = dmma_needs;
  static constexpr bool takes(ScalarKind /*scalar*/) { return true; }
  static bool takes_formats(const Request& request) { return is_own_or_narrow_a(request); }

  struct Costs : InnerProductCosts {
    explicit Costs(const Constants& from);

    /// Of one element by one thread, of a warp's step along k, and of each product in it.
    double copy, step, product;
    /// Factors on a step, for single precision and for complex numbers.
    double single, complex;
    /// The factor on a copy, for an A that does not run along k.
    double across;
    std::array<double, std::size(dmma_inner_configs)> config;
    /// Of a multiprocessor's tensor cores.
    double instruction;
  };

  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink);
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs);
  static std::vector<Request> examples(ScalarKind scalar);
};

/// The upper triangle of a Gram matrix of doubles that is 33 to 64 wide.
struct DmmaSyrkSpec : KernelSpec {
  static constexpr std::string_view name = "dmma/syrk";
  static constexpr Capabilities needs = dmma_needs;
  static constexpr bool takes_segments = true;
  static constexpr bool takes(ScalarKind scalar) { return scalar == ScalarKind::float64; }

  struct Params {
    /// Of syrk_sides.
    int config;
  };

  struct Costs {
    explicit Costs(const Constants& from);

    WaveCosts waves;
    /// Of a team, and of a warp's step at a side of 64.
    double start, step;
    double memory_rate;
  };

  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink);
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs);
  static void explain(const Decomposition& plan, const Params& params, const Shape& shape,
                      Explanation& explanation);
  static std::vector<Request> examples(ScalarKind scalar);
};

using DmmaFamily =
    Family<DmmaUpdateSpec, DmmaInnerProductSpec, DmmaSyrkSpec, DmmaSmallKSpec, DmmaBlockedSpec>;

}  // namespace oblong::detail
