// A float, scaled by a power of two, as two FP16 pieces. A unit is what a scaled 1 stands for.
#pragma once

#include "arch/bf16.hpp"
#include "arch/fp16.hpp"
#include "kernels/common/complex_rows.hpp"
#include "kernels/common/fragment_slots.hpp"
#include "kernels/scaled_fp16/raw_chunk.hpp"

namespace oblong::detail {

enum Piece { high_piece, low_piece };

/// The unit in which a magnitude lies in [2^Exponent, 2^(Exponent + 1)), but at least 2^-126.
template <std::uint32_t Exponent>
OBLONG_DEVICE float unit_for(float magnitude) {
  const std::uint32_t power = greater(bits_of(magnitude) & 0xffU << 23, (Exponent + 1) << 23);
  return __uint_as_float(power - (Exponent << 23));
}

OBLONG_DEVICE float scale_for(float unit) { return __uint_as_float((254U << 23) - bits_of(unit)); }

OBLONG_DEVICE void split_pair(float x, float y, float scale, Fp16Pair& high, Fp16Pair& low) {
  high = round_to_fp16(x * scale, y * scale);
  float high_x;
  float high_y;
  widen_fp16(high, high_x, high_y);
  low = round_to_fp16(fmaf(x, scale, -high_x), fmaf(y, scale, -high_y));
}

OBLONG_DEVICE float largest_magnitude(const float (&values)[8]) {
  const auto of_pair = [&](int i) { return fmaxf(fabsf(values[i]), fabsf(values[i + 1])); };
  return fmaxf(fmaxf(of_pair(0), of_pair(2)), fmaxf(of_pair(4), of_pair(6)));
}

/// A lane's part of a chunk of A: two real rows, by two steps of 16 along k.
///
/// Each row of each chunk has a unit of its own. That costs little: the tensor cores' products are
/// added to the sums after every chunk anyway, and the addition becomes a multiply-add.
struct PiecesA {
  Fp16Pair pairs[2][2][4];  // by piece, step and register
  float units[2];

  OBLONG_DEVICE void set_row(int row, const float (&values)[8], float unit) {
    units[row] = unit;
    const float scale = scale_for(unit);
    OBLONG_UNROLL
    for (int pair = 0; pair < 4; ++pair) {
      const int at = pair % 2 * 2 + row;
      split_pair(values[2 * pair], values[2 * pair + 1], scale, pairs[high_piece][pair / 2][at],
                 pairs[low_piece][pair / 2][at]);
    }
  }

  /// Makes both real rows of the complex one that was set as row 0.
  OBLONG_DEVICE void expand(const ComplexRows& rows) {
    units[1] = units[0];
    OBLONG_UNROLL
    for (int i = 0; i < 8; ++i) {
      Fp16Pair* pair = &pairs[i / 4][i / 2 % 2][i % 2 * 2];
      rows.expand(pair[0], pair[1]);
    }
  }
};

/// A chunk of a block of B, as the tensor cores read it.
struct PiecesB {
  uint4 eights[2][4][fp16_block];  // by piece, eight slots along k, and slot along n

  OBLONG_DEVICE static constexpr std::uint32_t offset_of(Piece piece, int step) {
    return (4 * piece + 2 * step) * sizeof(eights[0][0]);
  }
};

/// One thread's column of a chunk of B.
class ColumnOfB {
 public:
  /// A unit of 0 says that the guard takes the column for zero. Any other value becomes a NaN.
  template <class Scalar>
  OBLONG_DEVICE ColumnOfB(const RawChunk<Scalar, fp16_block>& raw, bool along_k, int column,
                          float unit)
      : scale_(scale_for(unit)) {
    raw.read_line(along_k, column, values_);
    if (unit != 0) return;
    OBLONG_UNROLL
    for (float& value : values_) value = value == 0 ? 0 : __uint_as_float(~0U);
  }

  /// If not, a piece is infinite or NaN, and so is every sum of the column.
  [[nodiscard]] OBLONG_DEVICE bool fits() const {
    bool all = true;
    OBLONG_UNROLL
    for (const float value : values_) all &= fabsf(value * scale_) < fp16_overflow;
    return all;
  }

  template <class Write>
  OBLONG_DEVICE void store(PiecesB& to, int slot, const Write& write) const {
    OBLONG_UNROLL
    for (int eight = 0; eight < 4; ++eight) {
      Fp16Pair high[4];
      Fp16Pair low[4];
      OBLONG_UNROLL
      for (int pair = 0; pair < 4; ++pair) {
        const int k = eight / 2 * 16 + k_in_slot(eight % 2 * 8 + 2 * pair);
        split_pair(values_[k], values_[k + 1], scale_, high[pair], low[pair]);
      }
      write(to.eights[high_piece][eight][slot], uint4{high[0], high[1], high[2], high[3]});
      write(to.eights[low_piece][eight][slot], uint4{low[0], low[1], low[2], low[3]});
    }
  }

 private:
  float values_[fp16_chunk];
  float scale_;
};

/// Whether the epilogue stores four neighbouring columns at once, for which B's are reordered.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION bool stores_by_rows(const Problem<Scalar>& problem) {
  return !is_complex<Scalar> && problem.c.col_stride <= problem.c.row_stride;
}

template <class Scalar>
OBLONG_DEVICE int column_of_b(const Problem<Scalar>& problem, int slot) {
  return stores_by_rows(problem) ? column_in_slot(slot) : slot;
}

}  // namespace oblong::detail
