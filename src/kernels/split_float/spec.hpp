// Single precision on the BF16 tensor cores: each float is split into three BF16 components, and
// six products of them are summed. Hopper has wgmma for that, and Ampere mma.sync (HMMA).
#pragma once

#include "kernels/common/planning/tiled_spec.hpp"
#include "kernels/split_float/sizes.hpp"

namespace oblong::detail {

struct SplitFloatCosts {
  explicit SplitFloatCosts(const Constants& from);

  MemoryRates rates;
  OverheadCosts overhead;
  /// A multiprocessor's real multiply-adds per nanosecond. The others are as in TileCosts.
  double rate, tile, start;
};

/// None works in place, which would need V by rows, and all store well only along C's rows.
template <class Derived>
struct SplitFloatSpec : TiledSpec<Derived> {
  static constexpr bool takes(ScalarKind scalar) { return is_single_kind(scalar); }
  static bool lists(int /*config*/, const Request& request, const Device& /*device*/,
                    const Search& /*search*/) {
    return !request.alternate;
  }
};

struct WgmmaBlockedSpec : SplitFloatSpec<WgmmaBlockedSpec> {
  static constexpr std::string_view name = "split_float/wgmma_blocked";
  static constexpr Capabilities needs = capability::gpu | capability::wgmma;
  static constexpr int configs = 1;
  using Costs = SplitFloatCosts;

  static TiledKernel kernel(int config, const Request& request, const Device& device,
                            const Costs& costs);
};

TiledKernel bf16_small_k(const Bf16Panel& panel, const Request& request,
                         const SplitFloatCosts& costs);

/// `Derived` lists its `panels`.
template <class Derived>
struct SmallKBf16Spec : SplitFloatSpec<Derived> {
  using Costs = SplitFloatCosts;

  static TiledKernel kernel(int config, const Request& request, const Device& /*device*/,
                            const Costs& costs) {
    return bf16_small_k(Derived::panels.at(config), request, costs);
  }
};

struct WgmmaSmallKSpec : SmallKBf16Spec<WgmmaSmallKSpec> {
  static constexpr std::string_view name = "split_float/wgmma_small_k";
  static constexpr Capabilities needs = capability::gpu | capability::wgmma;
  static constexpr auto panels = bf16_panels(3);
  static constexpr int configs = panels.size();
};

struct DeepSmallKSpec : SmallKBf16Spec<DeepSmallKSpec> {
  static constexpr std::string_view name = "split_float/deep_small_k";
  static constexpr Capabilities needs = capability::gpu | capability::wgmma;
  static constexpr auto panels = deep_bf16_panels;
  static constexpr int configs = panels.size();

  /// Complex numbers would spill registers.
  static constexpr bool takes(ScalarKind scalar) { return scalar == ScalarKind::float32; }
  static bool lists(int config, const Request& request, const Device& device, const Search& search);
};

struct HmmaBlockedSpec : SplitFloatSpec<HmmaBlockedSpec> {
  static constexpr std::string_view name = "split_float/hmma_blocked";
  static constexpr Capabilities needs = capability::gpu | capability::bf16_mma;
  static constexpr Capabilities superseded_by = capability::wgmma;
  static constexpr int configs = 1;

  struct Costs : SplitFloatCosts {
    explicit Costs(const Constants& from) : SplitFloatCosts(from), alone(from("alone")) {}
    double alone;
  };

  static TiledKernel kernel(int config, const Request& request, const Device& device,
                            const Costs& costs);
};

struct HmmaSmallKSpec : SmallKBf16Spec<HmmaSmallKSpec> {
  static constexpr std::string_view name = "split_float/hmma_small_k";
  static constexpr Capabilities needs = capability::gpu | capability::bf16_mma;
  static constexpr Capabilities superseded_by = capability::wgmma;
  static constexpr auto panels = bf16_panels(hmma_teams);
  static constexpr int configs = panels.size();
};

using SplitFloatFamily =
    Family<WgmmaSmallKSpec, DeepSmallKSpec, WgmmaBlockedSpec, HmmaSmallKSpec, HmmaBlockedSpec>;

}  // namespace oblong::detail
