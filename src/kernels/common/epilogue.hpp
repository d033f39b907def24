// Stores accumulators through LinearCombination, by element or in 128-bit vectors, within the
// edges of an output tile.
#pragma once

#include "arch/vec128.hpp"
#include "kernels/common/tile_scheduler.hpp"

namespace oblong::detail {

struct Element {
  Index batch, row, col;
};

/// For kernels that take C element by element, numbered along its rows.
KOKKOS_FORCEINLINE_FUNCTION Element locate(const Shape& shape, Index number) {
  if (number >> 32 == 0 && (shape.m | shape.n) >> 32 == 0) {
    // A GPU divides 32 bits several times faster.
    const auto m = static_cast<unsigned>(shape.m);
    const auto n = static_cast<unsigned>(shape.n);
    const auto low = static_cast<unsigned>(number);
    return {low / n / m, low / n % m, low % n};
  }
  const Index row = number / shape.n;
  return {row / shape.m, row % shape.m, number % shape.n};
}

template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Scalar& element_of(const Output<Scalar>& c, const Element& at) {
  return c.data[at.batch * c.batch_stride + at.row * c.row_stride + at.col * c.col_stride];
}

/// What a caller knows of some 128-bit vectors in a row. The more, the fewer checks are compiled.
enum class Fit {
  any,
  ends_overhang,  // contiguous and aligned, and inside the tile except the first and the last
  whole,          // contiguous, aligned and inside the tile
};

/// `Count` 128-bit vectors, `Step` columns apart, in one row of an output tile.
template <class Scalar, int Count, int Step, Fit Known>
class RowOfVectors {
  static constexpr int size = Vec128<Scalar>::size;

 public:
  KOKKOS_FORCEINLINE_FUNCTION RowOfVectors(const OutputTile<Scalar>& block, int row, int col)
      : stride_(Known == Fit::any ? block.col_stride : 1),
        first_(block.data + row * block.row_stride + col * stride_),
        col_(col),
        cols_(row < block.rows ? block.cols : 0),
        vector_(Known != Fit::any || (stride_ == 1 && is_vec128_aligned(first_))) {
    const auto start = reinterpret_cast<std::uintptr_t>(block.data + row * block.row_stride);
    const auto into_sector = static_cast<int>(start / sizeof(Scalar) % halo_columns);
    const int skipped = block.left_halo ? halo_columns - into_sector : 0;
    col_ -= skipped;
    if (cols_ > 0) cols_ -= skipped + (block.right_halo ? into_sector : 0);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vec128<Scalar> load(int vec) const {
    if (is_vector(vec)) return load_vec128(first_ + vec * Step);
    Vec128<Scalar> values;
    OBLONG_UNROLL
    for (int i = 0; i < size; ++i) {
      values.at[i] = padding<Scalar>();
      if (is_inside(vec * Step + i)) values.at[i] = first_[(vec * Step + i) * stride_];
    }
    return values;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(int vec, const Vec128<Scalar>& values) const {
    if (is_vector(vec)) return stream_vec128(first_ + vec * Step, values);
    OBLONG_UNROLL
    for (int i = 0; i < size; ++i) {
      if (is_inside(vec * Step + i)) first_[(vec * Step + i) * stride_] = values.at[i];
    }
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_inside(int offset) const {
    return static_cast<unsigned>(col_ + offset) < static_cast<unsigned>(cols_);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_vector(int vec) const {
    const bool end = vec == 0 || vec == Count - 1;
    if (Known == Fit::whole || (Known == Fit::ends_overhang && !end)) return true;
    return vector_ && is_inside(vec * Step) && is_inside(vec * Step + size - 1);
  }

  Index stride_;
  Scalar* first_;
  int col_, cols_;  // counted from the first column that this tile stores
  bool vector_;
};

/// Finishes the 128-bit vectors at columns col, col + Step, ... of one row, and overwrites `sums`.
template <int Step, Fit Known, class Scalar, int Count>
KOKKOS_FORCEINLINE_FUNCTION void finish_vectors(const OutputTile<Scalar>& block, int row, int col,
                                                Vec128<Scalar> (&sums)[Count]) {
  constexpr int size = Vec128<Scalar>::size;
  const RowOfVectors<Scalar, Count, Step, Known> c(block, row, col);
  OBLONG_UNROLL
  for (int i = 0; i < size * Count; ++i)
    sums[i / size].at[i % size] = block.epilogue.product_term(sums[i / size].at[i % size]);
  if (block.epilogue.reads_source()) {
    // All loads come before any store, so that their latencies overlap.
    Vec128<Scalar> old[Count];
    OBLONG_UNROLL
    for (int vec = 0; vec < Count; ++vec) old[vec] = c.load(vec);
    OBLONG_UNROLL
    for (int i = 0; i < size * Count; ++i)
      sums[i / size].at[i % size] += block.epilogue.source_term(old[i / size].at[i % size]);
  }
  OBLONG_UNROLL
  for (int vec = 0; vec < Count; ++vec) c.store(vec, sums[vec]);
}

}  // namespace oblong::detail
