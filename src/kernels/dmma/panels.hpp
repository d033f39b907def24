// What the products of panels on the FP64 tensor cores share. Widths are run-time values: a warp
// skips the instructions that would only sum padding.
#pragma once

#include "kernels/common/dmma_step.hpp"
#include "kernels/dmma/async_panel_copies.hpp"
#include "kernels/dmma/sizes.hpp"

namespace oblong::detail {

template <class Scalar>
struct DmmaPanels {
  alignas(128) Scalar cells[dmma_panels.bytes / sizeof(Scalar)];
};

/// The values of k in one instruction.
template <class Scalar>
inline constexpr int dmma_step_k = 8 / reals_in<Scalar>;

/// Lane t of four takes value t of a step and, if real, the one `gap` later. From `left` on
/// they are zero. The elements are the scalar of the sums, or its narrow type.
template <class Scalar, class Element, class Stride>
OBLONG_DEVICE Slots read_slots(const Element* first, [[maybe_unused]] Stride k_stride, int left,
                               [[maybe_unused]] int gap = 4) {
  if constexpr (is_complex<Scalar> && !is_complex<Element>) {
    return {left > 0 ? first[0] : 0, 0};
  } else if constexpr (is_complex<Scalar>) {
    AlignedArrayOf<1, Scalar> parts{};
    if (left > 0) parts = *reinterpret_cast<const AlignedArrayOf<1, Scalar>*>(first);
    return {parts.at[0], parts.at[1]};
  } else {
    return {left > 0 ? first[0] : 0, left > gap ? first[gap * k_stride] : 0};
  }
}

/// Calls `use(row, col, sum)` for each element that a lane holds of an instruction's sums. Lane
/// 4g + t counts from row g and column 2t.
template <class Scalar, class Use>
OBLONG_DEVICE void for_each_sum(const double (&sums)[4], const Use& use) {
  OBLONG_UNROLL
  for (int i = 0; i < 4 / reals_in<Scalar>; ++i) {
    const int row = i / 2 * 8;
    const int col = i % 2;
    if constexpr (is_complex<Scalar>) {
      use(row, col, ComplexDouble(sums[i], sums[i + 2]));
    } else {
      use(row, col, sums[i]);
    }
  }
}

}  // namespace oblong::detail
