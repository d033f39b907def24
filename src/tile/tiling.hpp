// Cuts a problem into numbered parts, and finds each part's operands.
#pragma once

#include <oblong/detail/problem.hpp>
#include "arch/kokkos.hpp"
#include "plan/tiles.hpp"

namespace oblong::detail {

/// `lines` rows of A or columns of B, by `k` values. The counts may be 0 or less: nothing.
template <class Scalar>
struct Window {
  const Scalar* data;
  Index line_stride, k_stride;
  int lines, k;
  bool conjugate;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Window from_line(int line) const {
    return {data + line * line_stride, line_stride, k_stride, lines - line, k, conjugate};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Window from_k(int first) const {
    return {data + first * k_stride, line_stride, k_stride, lines, k - first, conjugate};
  }
};

/// Whether neighbours along k lie closer in memory than neighbouring lines.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION bool runs_along_k(const Window<Scalar>& window) {
  return window.k_stride < window.line_stride || window.line_stride == 0;
}

/// A block of C, and what is to be done to it.
template <class Scalar>
struct Block {
  Scalar* data;
  Index row_stride, col_stride;
  int rows, cols;
  Scalar alpha, beta;
  /// Whether the neighbour on that side also sums the nearest `seam_columns`. Each row then changes
  /// hands at the start of a sector, so that no sector is written in parts.
  bool left_seam = false, right_seam = false;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Block from_row(int row) const {
    return {data + row * row_stride,
            row_stride,
            col_stride,
            rows - row,
            cols,
            alpha,
            beta,
            left_seam,
            right_seam};
  }
  /// Of a block without seams.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Block transposed() const {
    return {data, col_stride, row_stride, cols, rows, alpha, beta};
  }
};

/// One block of C and one slice of k.
template <class Scalar>
struct Part {
  Window<Scalar> a, b;
  Block<Scalar> c;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Part from_row(int row) const {
    return {a.from_line(row), b, c.from_row(row)};
  }
};

/// What sets one part apart from the others: little enough to keep a list of them in scratch.
struct Place {
  Index a, b, c;  // offsets of the first elements
  int rows, cols, k;
  unsigned col_block;
};

/// Parts are numbered by block, then slice, then batch, so that teams that run together share
/// their inputs. Each slice has a matrix of the output's batch to itself.
template <class Scalar>
class Tiling {
 public:
  /// Blocks are numbered down `band` rows of them before moving right. Neighbours across
  /// have `seam` columns in common.
  Tiling(const Problem<Scalar>& problem, int block_m, int block_n, int slice_k, int band,
         int seam = 0)
      : problem_(problem),
        block_m_(block_m),
        block_n_(block_n),
        step_n_(block_n - seam),
        slice_k_(slice_k),
        row_blocks_(static_cast<unsigned>(ceil_div(problem.shape.m, block_m))),
        col_blocks_(static_cast<unsigned>(blocks_across(problem.shape.n, block_n, seam))),
        slices_(static_cast<unsigned>(ceil_div(problem.shape.k, slice_k))),
        band_(lesser(static_cast<unsigned>(band), row_blocks_)),
        parts_(static_cast<int>(problem.shape.batch * slices_ * row_blocks_ * col_blocks_)) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int parts() const { return parts_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Problem<Scalar>& problem() const {
    return problem_;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place place(int number) const {
    const unsigned matrix = static_cast<unsigned>(number) / (row_blocks_ * col_blocks_);
    const unsigned block = static_cast<unsigned>(number) % (row_blocks_ * col_blocks_);
    const unsigned band_top = block / (band_ * col_blocks_) * band_;
    const unsigned in_band = block % (band_ * col_blocks_);
    const unsigned height = lesser(band_, row_blocks_ - band_top);

    const Index row = Index{band_top + in_band % height} * block_m_;
    const Index col = Index{in_band / height} * step_n_;
    const Index first_k = Index{matrix % slices_} * slice_k_;
    const Index batch = matrix / slices_;

    const Problem<Scalar>& p = problem_;
    return {batch * p.a.batch_stride + row * p.a.line_stride + first_k * p.a.k_stride,
            batch * p.b.batch_stride + col * p.b.line_stride + first_k * p.b.k_stride,
            matrix * p.c.batch_stride + row * p.c.row_stride + col * p.c.col_stride,
            static_cast<int>(lesser<Index>(block_m_, p.shape.m - row)),
            static_cast<int>(lesser<Index>(block_n_, p.shape.n - col)),
            static_cast<int>(lesser<Index>(slice_k_, p.shape.k - first_k)),
            in_band / height};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Part<Scalar> part(const Place& at) const {
    const Problem<Scalar>& p = problem_;
    return {{p.a.data + at.a, p.a.line_stride, p.a.k_stride, at.rows, at.k, p.a.conjugate},
            {p.b.data + at.b, p.b.line_stride, p.b.k_stride, at.cols, at.k, p.b.conjugate},
            {p.c.data + at.c, p.c.row_stride, p.c.col_stride, at.rows, at.cols, p.alpha, p.beta}};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Part<Scalar> part(int number) const {
    return part(place(number));
  }

  /// For a kernel that may be given a seam. The others are spared the checks.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Part<Scalar> part_with_seams(int number) const {
    const Place at = place(number);
    Part<Scalar> seamed = part(at);
    seamed.c.left_seam = step_n_ < block_n_ && at.col_block > 0;
    seamed.c.right_seam = step_n_ < block_n_ && at.col_block + 1 < col_blocks_;
    return seamed;
  }

 private:
  Problem<Scalar> problem_;
  int block_m_, block_n_, step_n_, slice_k_;
  unsigned row_blocks_, col_blocks_, slices_, band_;
  int parts_;
};

}  // namespace oblong::detail
