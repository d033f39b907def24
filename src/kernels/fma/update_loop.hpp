// An update's products with plain multiply-adds, for every back end.
#pragma once

#include "kernels/common/panel_copies.hpp"
#include "kernels/fma/panels.hpp"

namespace oblong::detail {

/// Multiplies panels of A's columns by a B that stays in shared memory.
template <class ScalarType, int Threads>
class FmaUpdate {
 public:
  using Scalar = ScalarType;
  using SharedStorage = FmaPanels<Scalar>;
  using Copies = PlainCopies<Threads>;
  static constexpr PanelFormat format = fma_panels;
  static constexpr int threads = Threads;

  /// A barrier must follow.
  KOKKOS_FORCEINLINE_FUNCTION FmaUpdate(const WorkTile<Scalar>& work, SharedStorage& smem, int rank)
      : work_(work), b_(smem.cells), pitch_((work.b.lines + 1) / 2 * 2), rank_(rank) {
    const InputTile<Scalar>& b = work.b;
    for (int cell = rank; cell < b.k * pitch_; cell += Threads) {
      const int col = lesser(cell % pitch_, b.lines - 1);
      smem.cells[cell] =
          conjugate_if(b.conjugate, b.data[col * b.line_stride + cell / pitch_ * b.k_stride]);
    }
  }

  /// Finishes the first `rows` of C's panel, and may write on to a multiple of four. A thread takes
  /// two columns of four rows, a quarter of the panel apart.
  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Panel<Scalar>& a, const Panel<Scalar>& c,
                                            int rows) const {
    const int quarter = (rows + 3) / 4;
    OBLONG_NO_UNROLL
    for (int item = rank_; item < quarter * pitch_ / 2; item += Threads) {
      const int row = item % quarter;
      const int col = item / quarter * 2;
      Scalar sums[8] = {};
      OBLONG_NO_UNROLL
      for (int k = 0; k < work_.a.k; ++k) {
        Scalar column[4];
        OBLONG_UNROLL
        for (int i = 0; i < 4; ++i)
          column[i] = conjugate_if(work_.a.conjugate, a.at(k, lesser(row + i * quarter, rows - 1)));
        OBLONG_UNROLL
        for (int i = 0; i < 8; ++i)
          multiply_add(sums[i], b_[k * pitch_ + col + i / 4], column[i % 4]);
      }
      OBLONG_UNROLL
      for (int i = 0; i < 8; ++i) {
        if (col + i / 4 >= work_.c.cols) break;
        // Stale scratch could raise a floating-point exception on a host.
        if (Threads == 1 && row + i % 4 * quarter >= rows) continue;
        work_.c.epilogue.store(c.at(col + i / 4, row + i % 4 * quarter), sums[i]);
      }
    }
  }

 private:
  const WorkTile<Scalar>& work_;
  const Scalar* b_;
  int pitch_, rank_;
};

}  // namespace oblong::detail
