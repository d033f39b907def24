// Which index of a matrix sits in which of the FP64 tensor cores' slots, and where B lies in shared
// memory. Plain arithmetic, so that it is tested without a GPU.
//
// A chunk of k is eight units of 16 bytes in each line. Lane t of a group of four takes units 2t
// and 2t + 1 of A and of B, so neither needs any rearranging along k.
#pragma once

#include "kernels/common/held_index.hpp"

namespace oblong::detail {

/// A lane's first or second unit. The first load of a row then asks the cache for all its sectors.
KOKKOS_FORCEINLINE_FUNCTION constexpr int held_unit(int lane, int which) {
  return held_index(true, 4, lane % 4, which);
}

/// The byte at which a unit of a column lies in its stage. The units are permuted so that eight
/// lanes meet no bank conflict, whether they take one unit of eight columns or four of two.
KOKKOS_FORCEINLINE_FUNCTION constexpr int unit_offset(int column, int unit) {
  return column * 128 + ((unit ^ column ^ (column >> 2 & 1)) & 7) * 16;
}

/// Of a stage that keeps the rows of B: whole lines of 128 bytes.
KOKKOS_FORCEINLINE_FUNCTION constexpr int row_pitch(int columns, int scalar_bytes) {
  return (columns * scalar_bytes + 127) / 128 * 128;
}

/// What the bytes of such a row are XORed with, so that the four lanes that read one column meet no
/// bank conflict with each other or with their neighbours.
KOKKOS_FORCEINLINE_FUNCTION constexpr int row_swizzle(int k, int scalar_bytes) {
  const int lane = k * scalar_bytes / 32;
  return scalar_bytes == 16 ? lane * 16 : lane % 2 * 48 + lane / 2 * 64;
}

}  // namespace oblong::detail
