// Which index of a matrix sits in which of the tensor cores' slots. Plain arithmetic, so that it is
// tested without a GPU.
//
// Of 16 slots along k or n, the tensor cores give lane t of a group of four the slots 2t, 2t + 1,
// 2t + 8 and 2t + 9. The indices 4t to 4t + 3 are put there, so that loads of A and stores of C are
// 16 bytes wide. B is staged to match.
#pragma once

#include "arch/kokkos.hpp"

namespace oblong::detail {

/// The index along k in one of 16 slots.
KOKKOS_FORCEINLINE_FUNCTION constexpr int k_in_slot(int slot) {
  return slot % 8 / 2 * 4 + slot / 8 * 2 + slot % 2;
}

/// As along k, but every second group of 16 has its pairs swapped, which spares the staging of
/// four neighbouring columns per lane its bank conflicts.
KOKKOS_FORCEINLINE_FUNCTION constexpr int column_in_slot(int slot) {
  return slot / 16 * 16 + (k_in_slot(slot % 16) ^ (slot / 16 % 2));
}

KOKKOS_FORCEINLINE_FUNCTION constexpr int slot_of_column(int column) {
  return column / 16 * 16 + column % 16 / 4 * 2 + column % 4 / 2 * 8 +
         ((column % 2) ^ (column / 16 % 2));
}

/// Lane 4g + t of a warp sums rows g and g + 8 (`half` 0 and 1) of the warp's 16. This is the
/// register that holds column 16 * vec + 4t + i.
KOKKOS_FORCEINLINE_FUNCTION constexpr int sum_register(int half, int vec, int i) {
  return 8 * vec + 4 * (i / 2) + 2 * half + ((i % 2) ^ (vec % 2));
}

}  // namespace oblong::detail
