// Hands a warp's tensor-core sums to the epilogue in aligned quads.
#pragma once

#include "arch/warp.hpp"
#include "tile/bf16_maps.hpp"
#include "tile/dmma_maps.hpp"
#include "tile/epilogue.hpp"
#include "tile/mma_epilogue.hpp"

namespace oblong::detail {

/// Four lanes hold a row in turns of 16 columns. Moves it `shift` columns (0 to 15) to the right
/// among them, into one more turn.
template <int Count>
OBLONG_DEVICE void shift_row(const Quad<float> (&row)[Count], int shift, int lane,
                             Quad<float> (&shifted)[Count + 1]) {
  OBLONG_UNROLL
  for (int quad = 0; quad <= Count; ++quad) {
    float received[4];
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) {
      const bool wraps = lane % 4 * 4 + i + shift >= 16;
      // What falls outside the row is never stored, so any value does.
      const float sent =
          wraps ? row[quad > 0 ? quad - 1 : 0].at[i] : row[lesser(quad, Count - 1)].at[i];
      received[i] = from_lane(sent, (lane & ~3) | ((lane - (i + shift) / 4) & 3));
    }
    // Rotate by selects: an index that is no constant would put the registers in memory.
    float by_one[4];
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) by_one[i] = shift & 1 ? received[(i + 3) % 4] : received[i];
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) shifted[quad].at[i] = shift & 2 ? by_one[(i + 2) % 4] : by_one[i];
  }
}

template <int Sums>
OBLONG_DEVICE void gather_row(const float (&sums)[Sums], int half, Quad<float> (&row)[Sums / 8]) {
  OBLONG_UNROLL
  for (int i = 0; i < Sums / 2; ++i) row[i / 4].at[i % 4] = sums[sum_register(half, i / 4, i % 4)];
}

/// Finishes the block's first 16 rows. With `paired`, a lane's two are neighbours. Called by a
/// whole warp.
template <int Sums>
OBLONG_DEVICE void finish_fragment(const Block<float>& c, int lane, const float (&sums)[Sums],
                                   bool paired) {
  constexpr int quads = Sums / 8;
  const int col = lane % 4 * 4;
  Quad<float> values[quads];
  const bool full = c.rows >= 16 && c.cols == 16 * quads && c.col_stride == 1;
  if (full && !c.left_seam && !c.right_seam && c.row_stride % 4 == 0 && is_quad_aligned(c.data)) {
    OBLONG_UNROLL
    for (int half = 0; half < 2; ++half) {
      gather_row(sums, half, values);
      finish_quads<16, Fit::whole>(c, held_index(paired, 8, lane / 4, half), col, values);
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
    Quad<float> shifted[quads + 1];
    gather_row(sums, half, values);
    shift_row(values, shift, lane, shifted);
    if (full) {
      finish_quads<16, Fit::ends_overhang>(c, row, col - shift, shifted);
    } else {
      finish_quads<16, Fit::any>(c, row, col - shift, shifted);
    }
  }
}

/// Finishes the block's first 8 rows.
template <int Sums>
OBLONG_DEVICE void finish_fragment(const Block<ComplexFloat>& c, int lane,
                                   const float (&sums)[Sums], bool /*paired*/) {
  finish_held(c, pairing_of(c), {{lane / 4}, {lane % 4 * 2, lane % 4 * 2 + 1}}, sums);
}

}  // namespace oblong::detail
