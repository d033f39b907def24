// Single precision on Hopper's FP16 tensor cores: each float is scaled and split into two pieces,
// and three products of them are summed, on the tiles where a guard proves the usual error bound.
#pragma once

#include "kernels/scaled_fp16/sizes.hpp"
#include "kernels/split_float/spec.hpp"

namespace oblong::detail {

/// Computes the tiles that the guard refuses.
using Fp16Fallback = WgmmaBlockedSpec;
static_assert(wgmma_tile.m == fp16_block && wgmma_tile.n == fp16_block);

struct Fp16Params {
  /// Unused without packing.
  Fp16Panel panel;
  int multiprocessors;
};

struct Fp16Costs {
  Fp16Costs(const Constants& from, bool packed);

  MemoryRates rates;
  OverheadCosts overhead;
  /// A multiprocessor's real multiply-adds per nanosecond.
  double rate;
  /// Of each tile beside its chunks, of the launches of each panel, and of those of each pass.
  double tile, panel, pass;
  /// Of the guard, for one round of samples of one block.
  double guard;
  /// A factor on a tile's stores, for a C that is not aligned.
  double unaligned;
  /// In bytes of B per nanosecond.
  double pack_rate = 0;
  /// Without packing, a factor on a chunk's time for each operand that is copied by element.
  double narrow_copies = 1;
};

/// The packed kernel splits B once, into workspace. The other splits it for each tile, which pays
/// where B is read about once.
template <bool Packed>
struct ScaledFp16Spec : KernelSpec {
  static constexpr std::string_view name = Packed ? "scaled_fp16/packed" : "scaled_fp16/unpacked";
  static constexpr Capabilities needs = capability::gpu | capability::wgmma;
  static constexpr bool takes(ScalarKind scalar) { return is_single_kind(scalar); }

  using Params = Fp16Params;
  struct Costs : Fp16Costs {
    explicit Costs(const Constants& from) : Fp16Costs(from, Packed) {}
  };

  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink);
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs);
  static void explain(const Decomposition& plan, const Params& params, const Shape& shape,
                      Explanation& explanation);
  static std::vector<Request> examples(ScalarKind scalar) { return {{{1, 1, 1, 1}, scalar}}; }
};

using PackedFp16Spec = ScaledFp16Spec<true>;
using UnpackedFp16Spec = ScaledFp16Spec<false>;
using ScaledFp16Family = Family<PackedFp16Spec, UnpackedFp16Spec>;

}  // namespace oblong::detail
