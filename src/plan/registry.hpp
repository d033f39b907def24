// The one list of kernel families. Planning, launching, preparation, explain, the log, the tuner
// and the tests' routes all derive from it.
#pragma once

#include <tuple>

// Made by the build: it includes the spec.hpp of each family's folder, and counts them.
#include "plan/family_specs.hpp"

namespace oblong::detail {

/// Of two plans with the same cost, the earlier wins.
using Families = std::tuple<  //
    ScaleFamily,              //
    SimdFamily,               //
    GemvFamily,               //
    BatchedFamily,            //
    FmaFamily,                //
    SplitFloatFamily,         //
    ScaledFp16Family,         //
    DmmaFamily,               //
    DeepDmmaFamily,           //
    ResiduesFamily,           //
    HalfFamily>;

static_assert(std::tuple_size_v<Families> == built_families,
              "each oblong_add_family of src/CMakeLists.txt needs its line in this list");

template <class List>
struct Flattened;

template <class... Each>
struct Flattened<std::tuple<Each...>> {
  using Type = decltype(std::tuple_cat(Each{}...));
};

/// A tuple of all families' specs.
using Kernels = Flattened<Families>::Type;

/// Calls `use` with each spec, in order.
template <class Use>
void for_each_kernel(const Use& use) {
  std::apply([&](auto... specs) { (use(specs), ...); }, Kernels{});
}

}  // namespace oblong::detail
