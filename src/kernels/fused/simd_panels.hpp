// Copies between rows of V or W, of any strides, and a CPU's panel of real columns.
#pragma once

#include "arch/simd.hpp"
#include "kernels/fused/job.hpp"

namespace oblong::detail::OBLONG_SIMD {

template <class Real>
OBLONG_SIMD_INLINE void transpose(Vector<Real> (&square)[lanes<Real>]) {
  constexpr int half = lanes<Real> / 2;
  OBLONG_SIMD_UNROLL
  for (int width = 1; width <= half; width *= 2) {
    Vector<Real> zipped[lanes<Real>];
    OBLONG_SIMD_UNROLL
    for (int i = 0; i < half; ++i) {
      zipped[2 * i] = shuffled<Zip<1, 0>>(square[i], square[i + half]);
      zipped[2 * i + 1] = shuffled<Zip<1, 1>>(square[i], square[i + half]);
    }
    OBLONG_SIMD_UNROLL
    for (int i = 0; i < lanes<Real>; ++i) square[i] = zipped[i];
  }
}

/// Some rows of V or W, and their place in the panel. Only real columns of V are stored otherwise.
template <class Real, class Stored = Real>
struct PanelCopy {
  static constexpr bool widens = sizeof(Stored) < sizeof(Real);

  RealMatrix<Stored> matrix;
  int rows, cols, parts;
  Real* panel;
  Index pitch;

  /// Into the panel, or out of it.
  template <bool In>
  void run() const {
    int done = rows / lanes<Real> * lanes<Real>;
    if (matrix.row_stride == parts) {
      for (int col = 0; col < cols; col += parts) {
        Stored* column = matrix.data + col / parts * matrix.col_stride;
        if (parts == 1) copy_column<In>(column, panel + col * pitch, done);
        if constexpr (!widens) {
          if (parts == 2) copy_complex_column<In>(column, panel + col * pitch, done);
        }
      }
    } else if (matrix.col_stride == parts) {
      for (int row = 0; row < done; row += lanes<Real>) {
        int col = 0;
        for (; col + lanes<Real> <= cols; col += lanes<Real>)
          copy_square<In, true>(row, col, lanes<Real>);
        if (col < cols) copy_square<In, false>(row, col, cols - col);
      }
    } else {
      done = 0;
    }
    for (int col = 0; col < cols && done < rows; ++col) {
      Stored* column = matrix.data + col / parts * matrix.col_stride + col % parts;
      for (int row = done; row < rows; ++row) {
        Real& inside = panel[col * pitch + row];
        Stored& outside = column[row * matrix.row_stride];
        if constexpr (In) {
          inside = outside;
        } else {
          outside = inside;
        }
      }
    }
  }

 private:
  template <bool In>
  static void copy_column(Stored* outside, Real* inside, int count) {
    for (int row = 0; row < count; row += lanes<Real>) {
      conceal(outside);  // as in copy_line
      if constexpr (In) {
        store(inside + row, load_widened<Real>(outside + row));
      } else {
        store(outside + row, load(inside + row));
      }
    }
  }

  template <bool In>
  void copy_complex_column(Real* outside, Real* inside, int count) const {
    Real* imaginary = inside + pitch;
    for (int row = 0; row < count; row += lanes<Real>, outside += 2 * lanes<Real>) {
      if constexpr (In) {
        store(inside + row, shuffled<Unzip<0>>(load(outside), load(outside + lanes<Real>)));
        store(imaginary + row, shuffled<Unzip<1>>(load(outside), load(outside + lanes<Real>)));
      } else {
        store(outside, shuffled<Zip<1, 0>>(load(inside + row), load(imaginary + row)));
        store(outside + lanes<Real>,
              shuffled<Zip<1, 1>>(load(inside + row), load(imaginary + row)));
      }
    }
  }

  template <bool In, bool Whole>
  OBLONG_SIMD_INLINE void copy_square(int row, int col, int width) const {
    const Index row_stride = matrix.row_stride;
    const Index col_stride = pitch;
    Stored* outside = matrix.data + row * row_stride + col;
    Real* inside = panel + col * col_stride + row;
    Vector<Real> square[lanes<Real>];
    OBLONG_SIMD_UNROLL
    for (int i = 0; i < lanes<Real>; ++i) {
      if constexpr (In) {
        square[i] = Whole ? load_widened<Real>(outside + i * row_stride)
                          : load_first_widened<Real>(outside + i * row_stride, width);
      } else {
        square[i] = i < width ? load(inside + i * col_stride) : Vector<Real>{};
      }
    }
    transpose<Real>(square);
    OBLONG_SIMD_UNROLL
    for (int i = 0; i < lanes<Real>; ++i) {
      if constexpr (In) {
        if (i < width) store(inside + i * col_stride, square[i]);
      } else {
        Whole ? store(outside + i * row_stride, square[i])
              : store_first(outside + i * row_stride, width, square[i]);
      }
    }
  }
};

}  // namespace oblong::detail::OBLONG_SIMD
