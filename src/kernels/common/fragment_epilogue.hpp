// Passes a warp's accumulators to the epilogue in aligned 128-bit vectors.
#pragma once

#include "arch/warp.hpp"
#include "kernels/common/epilogue.hpp"
#include "kernels/common/fragment_slots.hpp"
#include "kernels/common/held_index.hpp"
#include "kernels/common/mma_epilogue.hpp"

namespace oblong::detail {

/// Four lanes hold a row in groups of 16 columns. Moves it `shift` columns (0 to 15) to the right
/// among them, into one more group.
template <int Count>
OBLONG_DEVICE void shift_row(const Vec128<float> (&row)[Count], int shift, int lane,
                             Vec128<float> (&shifted)[Count + 1]) {
  OBLONG_UNROLL
  for (int vec = 0; vec <= Count; ++vec) {
    float received[4];
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) {
      const bool wraps = lane % 4 * 4 + i + shift >= 16;
      // What falls outside the row is never stored, so any value does.
      const float sent =
          wraps ? row[vec > 0 ? vec - 1 : 0].at[i] : row[lesser(vec, Count - 1)].at[i];
      received[i] = from_lane(sent, (lane & ~3) | ((lane - (i + shift) / 4) & 3));
    }
    // Rotate by selects: an index that is no constant would put the registers in memory.
    float by_one[4];
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) by_one[i] = shift & 1 ? received[(i + 3) % 4] : received[i];
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) shifted[vec].at[i] = shift & 2 ? by_one[(i + 2) % 4] : by_one[i];
  }
}

template <int Count>
OBLONG_DEVICE void gather_row(const float (&sums)[Count], int half,
                              Vec128<float> (&row)[Count / 8]) {
  OBLONG_UNROLL
  for (int i = 0; i < Count / 2; ++i) row[i / 4].at[i % 4] = sums[sum_register(half, i / 4, i % 4)];
}

/// Finishes the tile's first 16 rows. With `paired`, a lane's two are neighbours. Called by a whole
/// warp.
template <int Count>
OBLONG_DEVICE void finish_fragment(const OutputTile<float>& c, int lane, const float (&sums)[Count],
                                   bool paired) {
  constexpr int vecs = Count / 8;
  const int col = lane % 4 * 4;
  Vec128<float> values[vecs];
  const bool full = c.rows >= 16 && c.cols == 16 * vecs && c.col_stride == 1;
  if (full && !c.left_halo && !c.right_halo && c.row_stride % 4 == 0 && is_vec128_aligned(c.data)) {
    OBLONG_UNROLL
    for (int half = 0; half < 2; ++half) {
      gather_row(sums, half, values);
      finish_vectors<16, Fit::whole>(c, held_index(paired, 8, lane / 4, half), col, values);
    }
    return;
  }
  // Four lanes then write an aligned 64 bytes at once, however the row lies. Element by element
  // they would send each sector to the cache four times.
  OBLONG_UNROLL
  for (int half = 0; half < 2; ++half) {
    const int row = held_index(paired, 8, lane / 4, half);
    const auto address = reinterpret_cast<std::uintptr_t>(c.data + row * c.row_stride);
    const auto shift = static_cast<int>(address / sizeof(float) % 16);
    Vec128<float> shifted[vecs + 1];
    gather_row(sums, half, values);
    shift_row(values, shift, lane, shifted);
    if (full) {
      finish_vectors<16, Fit::ends_overhang>(c, row, col - shift, shifted);
    } else {
      finish_vectors<16, Fit::any>(c, row, col - shift, shifted);
    }
  }
}

/// Finishes the tile's first 8 rows.
template <int Count>
OBLONG_DEVICE void finish_fragment(const OutputTile<ComplexFloat>& c, int lane,
                                   const float (&sums)[Count], bool /*paired*/) {
  finish_held(c, pairing_of(c), {{lane / 4}, {lane % 4 * 2, lane % 4 * 2 + 1}}, sums);
}

}  // namespace oblong::detail
