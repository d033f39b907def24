// Finishes accumulators where the tensor cores left them: in each group of eight columns, a lane
// holds two columns of two real rows, or of one complex row.
#pragma once

#include "arch/aligned_array.hpp"
#include "kernels/common/tile_scheduler.hpp"

namespace oblong::detail {

/// The rows that one warp's instruction sums.
template <class Scalar>
inline constexpr int fragment_rows = 16 / reals_in<Scalar>;

/// Which two of a lane's elements are moved as one.
enum class Pairing { none, across, down };

template <class Scalar>
OBLONG_DEVICE Pairing pairing_of(const OutputTile<Scalar>& c) {
  if (sizeof(Scalar) == 16) return Pairing::none;
  if (c.col_stride == 1 && has_aligned_arrays<2>(c.data, c.row_stride | c.cols)) {
    return Pairing::across;
  }
  const bool down = c.row_stride == 1 && has_aligned_arrays<2>(c.data, c.col_stride | c.rows);
  return down && !is_complex<Scalar> ? Pairing::down : Pairing::none;
}

/// A lane's rows of an output tile, and its columns in the first group.
struct Held {
  int rows[2], cols[2];
};

template <class Scalar, int Down, int Across>
class HeldElements {
  static constexpr int size = Down * Across;
  static constexpr int per_group = 4 / reals_in<Scalar> / size;
  using Elements = AlignedArrayOf<size, Scalar>;

 public:
  OBLONG_DEVICE HeldElements(const OutputTile<Scalar>& c, const Held& held) : c_(c), held_(held) {}

  template <class Sum, int Count>
  OBLONG_DEVICE void finish(const Sum (&sums)[Count]) const {
    // A batch's loads come before its stores, so that their latencies overlap.
    constexpr int arrays = Count / 4 * per_group;
    constexpr int batch = (Count % 16 == 0 ? 4 : Count % 8 == 0 ? 2 : 1) * per_group;
    OBLONG_UNROLL
    for (int first = 0; first < arrays; first += batch) {
      Elements old[batch] = {};
      if (c_.epilogue.reads_source()) {
        OBLONG_UNROLL
        for (int i = 0; i < batch; ++i) {
          if (is_inside(first + i)) old[i] = *address(first + i);
        }
      }
      OBLONG_UNROLL
      for (int i = 0; i < batch; ++i) store(first + i, sums, old[i]);
    }
  }

 private:
  OBLONG_DEVICE static constexpr int row_of(int array) { return array % per_group * Across / 2; }
  OBLONG_DEVICE static constexpr int col_of(int array) { return array % per_group * Across % 2; }

  [[nodiscard]] OBLONG_DEVICE bool is_inside(int array) const {
    return held_.rows[row_of(array)] < c_.rows &&
           array / per_group * 8 < c_.cols - held_.cols[col_of(array)];
  }

  [[nodiscard]] OBLONG_DEVICE Elements* address(int array) const {
    const Index col_stride = Across == 2 ? 1 : c_.col_stride;
    Scalar* first = c_.data + held_.rows[row_of(array)] * c_.row_stride +
                    held_.cols[col_of(array)] * col_stride;
    return reinterpret_cast<Elements*>(first + array / per_group * 8 * col_stride);
  }

  template <class Sum, int Count>
  OBLONG_DEVICE void store(int array, const Sum (&sums)[Count], Elements values) const {
    using Real = RealOf<Scalar>;
    OBLONG_UNROLL
    for (int i = 0; i < size; ++i) {
      const int at = array / per_group * 4 + 2 * row_of(array) + col_of(array) + i * Down;
      if constexpr (is_complex<Scalar>) {
        const Scalar sum(static_cast<Real>(sums[at]), static_cast<Real>(sums[at + 2]));
        const Scalar old(values.at[2 * i], values.at[2 * i + 1]);
        const Scalar result = c_.epilogue(sum, old);
        values.at[2 * i] = result.real();
        values.at[2 * i + 1] = result.imag();
      } else {
        values.at[i] = c_.epilogue(static_cast<Real>(sums[at]), values.at[i]);
      }
    }
    if (!is_inside(array)) return;
    if constexpr (size == 1) {
      *address(array) = values;  // others complete the sector, so it must stay in the cache
    } else {
      stream_array(address(array), values);
    }
  }

  const OutputTile<Scalar>& c_;
  const Held& held_;
};

/// What is paired must be held as neighbours.
template <class Scalar, class Sum, int Count>
OBLONG_DEVICE void finish_held(const OutputTile<Scalar>& c, Pairing pairing, const Held& held,
                               const Sum (&sums)[Count]) {
  if constexpr (sizeof(Scalar) < 16) {
    if (pairing == Pairing::across) return HeldElements<Scalar, 1, 2>(c, held).finish(sums);
  }
  if constexpr (!is_complex<Scalar>) {
    if (pairing == Pairing::down) return HeldElements<Scalar, 2, 1>(c, held).finish(sums);
  }
  HeldElements<Scalar, 1, 1>(c, held).finish(sums);
}

}  // namespace oblong::detail
