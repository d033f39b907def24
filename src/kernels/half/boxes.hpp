// Brings an input's boxes into shared memory, where they lie the way that they do in global memory.
#pragma once

#include "arch/tensor_copy.hpp"
#include "kernels/common/tile_scheduler.hpp"
#include "kernels/half/sizes.hpp"

namespace oblong::detail {

static_assert(half_box == TensorMap::side);

/// Where a stage's boxes of one input start.
struct BoxPlace {
  int line, k, matrix;
};

/// The copy engine takes an input whose contiguous lines or columns are aligned to 16 bytes.
/// Threads copy any other, element by element.
class Boxes {
 public:
  Boxes(const Input<float>& x, Index lines, const Shape& shape)
      : data_(reinterpret_cast<const std::uint16_t*>(x.data)),
        batch_stride_(x.batch_stride),
        lines_(static_cast<int>(lines)),
        k_(static_cast<int>(shape.k)),
        along_k_(shape.k == 1 ? x.line_stride != 1 : runs_along_k(x)),
        stride_(along_k_ ? x.k_stride : x.line_stride),
        row_stride_(along_k_ ? x.line_stride : x.k_stride) {
    const Index extents[] = {along_k_ ? k_ : lines_, along_k_ ? lines_ : k_,
                             batch_stride_ == 0 ? 1 : shape.batch};
    by_engine_ = stride_ == 1 && map_.describe(data_, extents, {row_stride_, batch_stride_});
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool along_k() const { return along_k_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool by_engine() const { return by_engine_; }

  /// Of the `most` from that line on, those that hold any line. What the others' places hold only
  /// reaches sums that are not stored.
  [[nodiscard]] OBLONG_DEVICE int count_from(int line, int most) const {
    return lesser(most, (lines_ - line + half_box - 1) / half_box);
  }

  OBLONG_DEVICE void start_copy(std::uint32_t boxes, int box, const BoxPlace& at,
                                PhaseBarrier& done, bool to_pair) const {
    const int line = at.line + box * half_box;
    map_.start_copy(boxes + box * TensorMap::box_bytes, along_k_ ? at.k : line,
                    along_k_ ? line : at.k, batch_stride_ == 0 ? 0 : at.matrix, done, to_pair);
  }

  /// By a whole warpgroup. A thread takes one unit of every sixteenth row.
  OBLONG_DEVICE void copy(std::uint32_t boxes, int count, const BoxPlace& at, int thread) const {
    const int unit = thread % 8;
    OBLONG_NO_UNROLL
    for (int box = 0; box < count; ++box) {
      const int line = at.line + box * half_box;
      const int first = (along_k_ ? at.k : line) + 8 * unit;
      const int first_row = (along_k_ ? line : at.k) + thread / 8;
      const int length = (along_k_ ? k_ : lines_) - first;
      const int rows = (along_k_ ? lines_ : k_) - first_row;
      const std::uint16_t* from =
          data_ + at.matrix * batch_stride_ + first_row * row_stride_ + first * stride_;
      const std::uint32_t to =
          boxes + box * TensorMap::box_bytes + thread / 8 * 128 + (unit ^ thread / 8 % 8) * 16;
#pragma unroll 2
      for (int row = 0; row < half_box; row += 16, from += 16 * row_stride_)
        write_shared(to + row * 128, unit_at(from, row < rows ? length : 0));
    }
  }

 private:
  /// Zeros from `length` on.
  [[nodiscard]] OBLONG_DEVICE uint4 unit_at(const std::uint16_t* from, int length) const {
    std::uint32_t elements[8];
    OBLONG_UNROLL
    for (int i = 0; i < 8; ++i, from += stride_) elements[i] = i < length ? __ldg(from) : 0;
    const auto pair = [&](int i) { return elements[i] | elements[i + 1] << 16; };
    return {pair(0), pair(2), pair(4), pair(6)};
  }

  TensorMap map_;
  const std::uint16_t* data_;
  Index batch_stride_;
  int lines_, k_;
  bool along_k_, by_engine_ = false;
  /// Along a box's rows, and between them.
  Index stride_, row_stride_;
};

}  // namespace oblong::detail
