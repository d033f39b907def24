// Cuts a problem into numbered work tiles, and finds the operands of each.
#pragma once

#include <oblong/detail/linear_combination.hpp>
#include <oblong/detail/problem.hpp>

#include "arch/kokkos.hpp"
#include "plan/decomposition.hpp"

namespace oblong::detail {

/// `lines` rows of A or columns of B, by `k` values. The counts may be 0 or less: nothing.
template <class Scalar>
struct InputTile {
  const Scalar* data;
  Index line_stride, k_stride;
  int lines, k;
  bool conjugate;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION InputTile from_line(int line) const {
    return {data + line * line_stride, line_stride, k_stride, lines - line, k, conjugate};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION InputTile from_k(int first) const {
    return {data + first * k_stride, line_stride, k_stride, lines, k - first, conjugate};
  }
};

/// Whether neighbours along k lie closer in memory than neighbouring lines.
template <class Lines>
KOKKOS_FORCEINLINE_FUNCTION bool runs_along_k(const Lines& input) {
  return input.k_stride < input.line_stride || input.line_stride == 0;
}

/// A block of C, and what is to be done to it.
template <class Scalar>
struct OutputTile {
  Scalar* data;
  Index row_stride, col_stride;
  int rows, cols;
  LinearCombination<Scalar> epilogue;
  /// Whether the neighbour on that side also sums the nearest `halo_columns`. In each row the two
  /// then divide the stores at the start of a sector, so that each sector has one writer.
  bool left_halo = false, right_halo = false;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION OutputTile from_row(int row) const {
    return {data + row * row_stride,
            row_stride,
            col_stride,
            rows - row,
            cols,
            epilogue,
            left_halo,
            right_halo};
  }
  /// Of a tile without halos.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION OutputTile transposed() const {
    return {data, col_stride, row_stride, cols, rows, epilogue};
  }
};

/// One block of C and one slice of k.
template <class Scalar, class A = Scalar>
struct WorkTile {
  InputTile<A> a;
  InputTile<Scalar> b;
  OutputTile<Scalar> c;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WorkTile from_row(int row) const {
    return {a.from_line(row), b, c.from_row(row)};
  }
};

/// What sets one work tile apart from the others: little enough to keep a list of them in shared
/// memory.
struct Place {
  Index a, b, c;  // offsets of the first elements
  int rows, cols, k;
  unsigned col_block;
};

/// Each slice of k has a matrix of the output's batch to itself.
struct TileIndex {
  unsigned matrix, row_block, col_block;
};

/// Work tiles that a kernel leaves to a later one, in any order. The list is in device memory.
struct TileList {
  int* count = nullptr;
  TileIndex* tiles = nullptr;
};

/// Work tiles are numbered by block, then slice, then batch, so that teams that run together share
/// their inputs.
class TileOrder {
 public:
  TileOrder(const TileGrid& grid, int swizzle)
      : row_blocks_(static_cast<unsigned>(grid.down)),
        col_blocks_(static_cast<unsigned>(grid.across)),
        swizzle_(lesser(static_cast<unsigned>(swizzle), row_blocks_)) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION unsigned col_blocks() const { return col_blocks_; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TileIndex index_of(int number) const {
    const unsigned matrix = static_cast<unsigned>(number) / (row_blocks_ * col_blocks_);
    const unsigned block = static_cast<unsigned>(number) % (row_blocks_ * col_blocks_);
    const unsigned swizzle_top = block / (swizzle_ * col_blocks_) * swizzle_;
    const unsigned in_swizzle = block % (swizzle_ * col_blocks_);
    const unsigned height = lesser(swizzle_, row_blocks_ - swizzle_top);
    return {matrix, swizzle_top + in_swizzle % height, in_swizzle / height};
  }

 private:
  unsigned row_blocks_, col_blocks_, swizzle_;
};

template <class Scalar>
class TileScheduler {
 public:
  TileScheduler(const Problem<Scalar>& problem, const Blocking& block, int slice_k)
      : problem_(problem),
        class_a_stride_(problem.a.line_stride * block.row_classes),
        class_c_stride_(problem.c.row_stride * block.row_classes),
        block_m_(block.m),
        block_n_(block.n),
        step_n_(block.n - block.halo),
        row_classes_(block.row_classes),
        slice_k_(slice_k),
        slices_(static_cast<unsigned>(ceil_div(problem.shape.k, slice_k))),
        order_(TileGrid(problem.shape, block), block.swizzle),
        count_(static_cast<int>(TileGrid(problem.shape, block).count * slices_)) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Problem<Scalar>& problem() const {
    return problem_;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place place(int number) const {
    return place(order_.index_of(number));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place place(const TileIndex& tile) const {
    const Index row = Index{tile.row_block} * block_m_;
    const Index col = Index{tile.col_block} * step_n_;
    const Index first_k = Index{tile.matrix % slices_} * slice_k_;
    const Index batch = tile.matrix / slices_;

    const Problem<Scalar>& p = problem_;
    return {batch * p.a.batch_stride + row * p.a.line_stride + first_k * p.a.k_stride,
            batch * p.b.batch_stride + col * p.b.line_stride + first_k * p.b.k_stride,
            tile.matrix * p.c.batch_stride + row * p.c.row_stride + col * p.c.col_stride,
            static_cast<int>(lesser<Index>(block_m_, p.shape.m - row)),
            static_cast<int>(lesser<Index>(block_n_, p.shape.n - col)),
            static_cast<int>(lesser<Index>(slice_k_, p.shape.k - first_k)),
            tile.col_block};
  }

  /// `A` is the type in which that input is stored.
  template <class A = Scalar>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WorkTile<Scalar, A> work_tile(const Place& at) const {
    const Problem<Scalar>& p = problem_;
    return {{reinterpret_cast<const A*>(p.a.data) + at.a, p.a.line_stride, p.a.k_stride, at.rows,
             at.k, p.a.conjugate},
            {p.b.data + at.b, p.b.line_stride, p.b.k_stride, at.cols, at.k, p.b.conjugate},
            {p.c.data + at.c, p.c.row_stride, p.c.col_stride, at.rows, at.cols, epilogue_of(p)}};
  }

  template <class A = Scalar>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WorkTile<Scalar, A> work_tile(int number) const {
    return work_tile<A>(place(number));
  }

  /// For a kernel that may be given a halo or classes of rows, so that each sector of C has one
  /// writer. The others are spared the checks. The work tile may be empty.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place place_in_sectors(int number) const {
    const TileIndex tile = order_.index_of(number);
    return row_classes_ > 1 ? place_in_class(tile) : place(tile);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WorkTile<Scalar> work_tile_in_sectors(
      const Place& at) const {
    WorkTile<Scalar> work = work_tile(at);
    work.a.line_stride = class_a_stride_;
    work.c.row_stride = class_c_stride_;
    work.c.left_halo = step_n_ < block_n_ && at.col_block > 0;
    work.c.right_halo = step_n_ < block_n_ && at.col_block + 1 < order_.col_blocks();
    return work;
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place place_in_class(const TileIndex& tile) const {
    constexpr unsigned classes = aligned_row_classes;
    const Problem<Scalar>& p = problem_;
    const Index row =
        Index{tile.row_block / classes} * classes * block_m_ + tile.row_block % classes;
    Place at = place({tile.matrix, 0, 0});
    at.a += row * p.a.line_stride;
    at.c += row * p.c.row_stride;
    const auto shift = static_cast<Index>(reinterpret_cast<std::uintptr_t>(p.c.data + at.c) /
                                          sizeof(Scalar) % classes);
    const Index end = (Index{tile.col_block} + 1) * block_n_ - shift;
    const auto col = greater<Index>(end - block_n_, 0);
    at.b += col * p.b.line_stride;
    at.c += col * p.c.col_stride;
    at.rows = static_cast<int>(lesser<Index>(block_m_, (p.shape.m - row + classes - 1) / classes));
    at.cols = static_cast<int>(lesser(end, p.shape.n) - col);
    return at;
  }

  Problem<Scalar> problem_;
  // Between the rows of a class. Worked out here, they take no registers.
  Index class_a_stride_, class_c_stride_;
  int block_m_, block_n_, step_n_, row_classes_, slice_k_;
  unsigned slices_;
  TileOrder order_;
  int count_;
};

}  // namespace oblong::detail
