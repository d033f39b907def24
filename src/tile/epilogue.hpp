// Turns sums into elements of C: alpha, beta and the block's edges. Every kernel stores through it.
#pragma once

#include "arch/quad.hpp"
#include "tile/tiling.hpp"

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

/// What a caller knows of some quads in a row. The more, the fewer checks are compiled.
enum class Fit {
  any,
  ends_overhang,  // contiguous and aligned, and inside the block except the first and the last
  whole,          // contiguous, aligned and inside the block
};

/// `Count` quads, `Step` columns apart, in one row of a block.
template <class Scalar, int Count, int Step, Fit Known>
class RowOfQuads {
  static constexpr int size = Quad<Scalar>::size;

 public:
  KOKKOS_FORCEINLINE_FUNCTION RowOfQuads(const Block<Scalar>& block, int row, int col)
      : stride_(Known == Fit::any ? block.col_stride : 1),
        first_(block.data + row * block.row_stride + col * stride_),
        col_(col),
        cols_(row < block.rows ? block.cols : 0),
        vector_(Known != Fit::any || (stride_ == 1 && is_quad_aligned(first_))) {
    const auto start = reinterpret_cast<std::uintptr_t>(block.data + row * block.row_stride);
    const auto into_sector = static_cast<int>(start / sizeof(Scalar) % seam_columns);
    const int skipped = block.left_seam ? seam_columns - into_sector : 0;
    col_ -= skipped;
    if (cols_ > 0) cols_ -= skipped + (block.right_seam ? into_sector : 0);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Quad<Scalar> load(int quad) const {
    if (is_vector(quad)) return load_quad(first_ + quad * Step);
    Quad<Scalar> values;
    OBLONG_UNROLL
    for (int i = 0; i < size; ++i) {
      values.at[i] = padding<Scalar>();
      if (is_inside(quad * Step + i)) values.at[i] = first_[(quad * Step + i) * stride_];
    }
    return values;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(int quad, const Quad<Scalar>& values) const {
    if (is_vector(quad)) return stream_quad(first_ + quad * Step, values);
    OBLONG_UNROLL
    for (int i = 0; i < size; ++i) {
      if (is_inside(quad * Step + i)) first_[(quad * Step + i) * stride_] = values.at[i];
    }
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_inside(int offset) const {
    return static_cast<unsigned>(col_ + offset) < static_cast<unsigned>(cols_);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_vector(int quad) const {
    const bool end = quad == 0 || quad == Count - 1;
    if (Known == Fit::whole || (Known == Fit::ends_overhang && !end)) return true;
    return vector_ && is_inside(quad * Step) && is_inside(quad * Step + size - 1);
  }

  Index stride_;
  Scalar* first_;
  int col_, cols_;  // counted from the first column that this block stores
  bool vector_;
};

/// Finishes the quads at columns col, col + Step, ... of one row, and uses up `sums` doing so.
template <int Step, Fit Known, class Scalar, int Count>
KOKKOS_FORCEINLINE_FUNCTION void finish_quads(const Block<Scalar>& block, int row, int col,
                                              Quad<Scalar> (&sums)[Count]) {
  constexpr int size = Quad<Scalar>::size;
  const RowOfQuads<Scalar, Count, Step, Known> c(block, row, col);
  OBLONG_UNROLL
  for (int i = 0; i < size * Count; ++i)
    sums[i / size].at[i % size] = times(block.alpha, sums[i / size].at[i % size]);
  if (block.beta != Scalar{}) {
    // All loads come before any store, so that their latencies overlap.
    Quad<Scalar> old[Count];
    OBLONG_UNROLL
    for (int quad = 0; quad < Count; ++quad) old[quad] = c.load(quad);
    OBLONG_UNROLL
    for (int i = 0; i < size * Count; ++i)
      sums[i / size].at[i % size] += times(block.beta, old[i / size].at[i % size]);
  }
  OBLONG_UNROLL
  for (int quad = 0; quad < Count; ++quad) c.store(quad, sums[quad]);
}

}  // namespace oblong::detail
