// An update's products with plain multiply-adds, for every back end.
#pragma once

#include "tile/strip_copies.hpp"

namespace oblong::detail {

/// Multiplies strips of A's columns by a B that stays in scratch.
template <class ScalarType, int Threads>
class FmaUpdate {
 public:
  using Scalar = ScalarType;
  using Scratch = FmaStrips<Scalar>;
  using Copies = PlainCopies<Threads>;
  static constexpr bool dmma = false;
  static constexpr int threads = Threads;

  /// A barrier must follow.
  KOKKOS_FORCEINLINE_FUNCTION FmaUpdate(const Part<Scalar>& part, Scratch& scratch, int rank)
      : part_(part), b_(scratch.cells), pitch_((part.b.lines + 1) / 2 * 2), rank_(rank) {
    const Window<Scalar>& b = part.b;
    for (int cell = rank; cell < b.k * pitch_; cell += Threads) {
      const int col = lesser(cell % pitch_, b.lines - 1);
      scratch.cells[cell] =
          conjugate_if(b.conjugate, b.data[col * b.line_stride + cell / pitch_ * b.k_stride]);
    }
  }

  /// Finishes the first `rows` of C's strip, and may write on to a multiple of four. A thread takes
  /// two columns of four rows, a quarter of the strip apart.
  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Strip<Scalar>& a, const Strip<Scalar>& c,
                                            int rows) const {
    const int quarter = (rows + 3) / 4;
    OBLONG_NO_UNROLL
    for (int item = rank_; item < quarter * pitch_ / 2; item += Threads) {
      const int row = item % quarter;
      const int col = item / quarter * 2;
      Scalar sums[8] = {};
      OBLONG_NO_UNROLL
      for (int k = 0; k < part_.a.k; ++k) {
        Scalar column[4];
        OBLONG_UNROLL
        for (int i = 0; i < 4; ++i)
          column[i] = conjugate_if(part_.a.conjugate, a.at(k, lesser(row + i * quarter, rows - 1)));
        OBLONG_UNROLL
        for (int i = 0; i < 8; ++i)
          multiply_add(sums[i], b_[k * pitch_ + col + i / 4], column[i % 4]);
      }
      OBLONG_UNROLL
      for (int i = 0; i < 8; ++i) {
        if (col + i / 4 >= part_.c.cols) break;
        // Stale scratch could raise a floating-point exception on a host.
        if (Threads == 1 && row + i % 4 * quarter >= rows) continue;
        finish_element(c.at(col + i / 4, row + i % 4 * quarter), part_.c.alpha, sums[i],
                       part_.c.beta);
      }
    }
  }

 private:
  const Part<Scalar>& part_;
  const Scalar* b_;
  int pitch_, rank_;
};

}  // namespace oblong::detail
