// What update_and_project and orthonormalize, the block calls, hand to the kernels that know their
// scalar types. Plain data.
#pragma once

#include <oblong/detail/problem.hpp>

namespace oblong::detail {

struct Submatrix {
  void* data = nullptr;
  Index rows = 0, cols = 0, row_stride = 0, col_stride = 0, element_bytes = 0;

  [[nodiscard]] Submatrix block(Index row, Index col, Index height, Index width) const {
    const Index offset = height == 0 || width == 0 ? 0 : row * row_stride + col * col_stride;
    return {static_cast<char*>(data) + offset * element_bytes,
            height,
            width,
            row_stride,
            col_stride,
            element_bytes};
  }
  [[nodiscard]] Submatrix some_rows(Index first, Index count) const {
    return block(first, 0, count, cols);
  }
  [[nodiscard]] Submatrix columns(Index first, Index count) const {
    return block(0, first, rows, count);
  }
};

/// One of the two Cholesky factorisations for some columns of W. Their basis is V and the columns
/// of W before them. The sums are dense, by rows.
struct FactorJob {
  int round;
  /// The columns of V, those of W before these, and these.
  int j, first, width;
  /// [basis W]^H W, which the first round replaces by [C1; R1], and the second by [C2; R2].
  void* sums[2];
  /// Of this round's R.
  void* inverse;
  /// For factor_cells() totals.
  void* scratch;
  /// These columns of the caller's C and R, which the second round writes.
  Submatrix c, r;
  int* status;
};

constexpr Index factor_cells(Index basis, Index width) { return (basis + width + 2) * width; }

/// W = W / R by substitution, unless the status is set. Of R's inverse it takes the diagonal.
struct SolveJob {
  Submatrix w, r, inverse;
  const int* status;
};

/// W -= product, unless the status is set.
struct SubtractJob {
  Submatrix w, product;
  const int* status;
};

/// The products that a block call is composed of where no kernel fuses them. `earlier` is other
/// columns of W.
enum class BlockProduct {
  w_times_r,
  add_v_c,
  subtract_v_c,
  earlier_times_c,
  project_on_v,
  project_on_earlier,
  gram
};

}  // namespace oblong::detail
