// Loads a warp's rows of A from memory straight into registers, one chunk of k at a time.
#pragma once

#include "arch/dmma.hpp"
#include "kernels/common/tile_scheduler.hpp"
#include "kernels/dmma/index_maps.hpp"
#include "kernels/dmma/sizes.hpp"

namespace oblong::detail {

template <class Scalar>
inline constexpr int dmma_chunk_k = dmma_chunk_bytes / sizeof(Scalar);

template <class Element, class Array>
OBLONG_DEVICE void set_element(Array& unit, int i, const AlignedArrayOf<1, Element>& element) {
  OBLONG_UNROLL
  for (int part = 0; part < reals_in<Element>; ++part)
    unit.at[i * reals_in<Element> + part] = element.at[part];
}

/// What one load takes: a unit along k, an element of each of a lane's two rows, or one element.
enum class RowAccess { units, row_pairs, elements };

/// A unit of a narrow input has as many elements as one of the scalar.
template <class Scalar, class Element>
OBLONG_DEVICE bool has_aligned_units(const InputTile<Element>& input) {
  return unit_k<Scalar> > 1 && input.k_stride == 1 &&
         has_aligned_arrays<unit_k<Scalar>>(input.data, input.line_stride);
}

template <class Scalar, class A>
OBLONG_DEVICE RowAccess row_access(const InputTile<A>& a) {
  if (has_aligned_units<Scalar>(a)) return RowAccess::units;
  const bool pairs = a.line_stride == 1 && has_aligned_arrays<2>(a.data, a.k_stride | a.lines);
  return pairs && !is_complex<Scalar> ? RowAccess::row_pairs : RowAccess::elements;
}

/// A lane's fragment of a chunk: two units of each of its rows.
template <class Scalar, class A = Scalar>
struct RowChunk {
  static constexpr int rows = 2 / reals_in<Scalar>;
  AlignedArrayOf<unit_k<Scalar>, A> units[rows][2];
};

template <class Scalar, class A = Scalar>
class RowLoader {
  using Chunk = RowChunk<Scalar, A>;
  static constexpr int rows = Chunk::rows;
  static constexpr int unit = unit_k<Scalar>;

 public:
  /// A row beyond the input tile repeats one inside. Those sums are never stored, and the loads
  /// then need no checks.
  OBLONG_DEVICE RowLoader(const InputTile<A>& a, const int (&held_rows)[2], int lane)
      : k_stride_(a.k_stride), first_k_(held_unit(lane, 0) * unit) {
    OBLONG_UNROLL
    for (int row = 0; row < rows; ++row) {
      const int inside = held_rows[row] < a.lines ? held_rows[row] : 0;
      rows_[row] = a.data + inside * a.line_stride + first_k_ * k_stride_;
    }
  }

  /// The chunk from `k` on, which is inside the input tile.
  template <RowAccess Way>
  OBLONG_DEVICE Chunk load(int k) const {
    Chunk chunk;
    OBLONG_UNROLL
    for (int half = 0; half < 2; ++half) {
      const int first = k + held_unit(0, half) * unit;
      if constexpr (Way == RowAccess::units) {
        OBLONG_UNROLL
        for (int row = 0; row < rows; ++row) {
          chunk.units[row][half] = read_only_array<unit>(rows_[row] + first);
        }
      } else if constexpr (Way == RowAccess::row_pairs) {
        OBLONG_UNROLL
        for (int i = 0; i < unit; ++i) {
          const auto pair = read_only_array<2>(rows_[0] + (first + i) * k_stride_);
          chunk.units[0][half].at[i] = pair.at[0];
          chunk.units[1][half].at[i] = pair.at[1];
        }
      } else {
        OBLONG_UNROLL
        for (int i = 0; i < rows * unit; ++i) load_element(chunk, i % rows, half, i / rows, k);
      }
    }
    return chunk;
  }

  /// The chunk from `k` on, with zeros from `end` on.
  OBLONG_DEVICE Chunk load_until(int k, int end, RowAccess way) const {
    if (k + dmma_chunk_k<Scalar> <= end) {
      if constexpr (unit > 1) {
        if (way == RowAccess::units) return load<RowAccess::units>(k);
      }
      if constexpr (rows == 2) {
        if (way == RowAccess::row_pairs) return load<RowAccess::row_pairs>(k);
      }
    }
    Chunk chunk{};
    OBLONG_UNROLL
    for (int i = 0; i < 2 * unit; ++i) {
      if (k + held_unit(0, i / unit) * unit + i % unit >= end - first_k_) continue;
      OBLONG_UNROLL
      for (int row = 0; row < rows; ++row) load_element(chunk, row, i / unit, i % unit, k);
    }
    return chunk;
  }

  template <RowAccess Way>
  OBLONG_DEVICE Chunk load_next() {
    const Chunk chunk = load<Way>(0);
    OBLONG_UNROLL
    for (int row = 0; row < rows; ++row) {
      rows_[row] += dmma_chunk_k<Scalar> * (Way == RowAccess::units ? 1 : k_stride_);
    }
    return chunk;
  }

 private:
  OBLONG_DEVICE void load_element(Chunk& chunk, int row, int half, int i, int k) const {
    set_element<A>(
        chunk.units[row][half], i,
        read_only_array<1>(rows_[row] + (k + held_unit(0, half) * unit + i) * k_stride_));
  }

  const A* rows_[rows];
  Index k_stride_;
  int first_k_;
};

}  // namespace oblong::detail
