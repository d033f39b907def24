// Panels of V and W in a GPU's shared memory, and the copies that fill and empty them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "arch/async_copy.hpp"
#include "kernels/fused/plan.hpp"
#include "kernels/fused/small_matrices.hpp"

namespace oblong::detail {

/// The warps that work on one panel. Their threads are a power of two.
struct GroupPlace {
  int rank, threads;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int warp() const { return rank >> 5; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int lane() const { return rank & 31; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int warps() const { return threads >> 5; }
};

template <class Real>
struct Panel {
  Real* data;
  int row_stride;
  Stride<int> col_stride;
  int cols;

  /// Columns beyond the last repeat it, for sums that are then dropped.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real* column(int col) const {
    return data + offset_of(col_stride, lesser(col, cols - 1));
  }
};

/// Where the elements of V or W lie, in global memory and in a panel. Each line of a panel has a
/// power of two of threads, so that a thread's copies are evenly spaced.
template <class Real>
class TallMatrix {
  static constexpr int vector = 16 / sizeof(Real);

 public:
  TallMatrix(const RealMatrix<Real>& matrix, int cols, int parts, const PanelLayout& layout,
             int rows, int threads)
      : data_(matrix.data),
        row_stride_(matrix.row_stride),
        line_stride_(layout.by_rows ? matrix.row_stride : matrix.col_stride),
        along_(stride_of_parts(layout.by_rows ? matrix.col_stride : matrix.row_stride, parts)),
        panel_{nullptr, layout.by_rows ? layout.pitch : parts,
               layout.by_rows ? Stride<int>{2, 1} : stride_of_parts(layout.pitch, parts), cols},
        start_(layout.start),
        pitch_(layout.pitch),
        scalars_(cols / parts),
        by_rows_(layout.by_rows),
        vectors_(along_.pair == 2 && (line_stride_ - pitch_) % vector == 0 &&
                 reinterpret_cast<std::uintptr_t>(data_) % 16 == start_ * sizeof(Real)) {
    const Index units = ceil_div(by_rows_ ? cols : rows * parts, vectors_ ? vector : 1);
    // Fewer threads for a line, if that leaves none idle and each warp still takes 256 bytes of it.
    const Index least = 256 / (vectors_ ? 16 : sizeof(Real));
    const Index lines = by_rows_ ? rows : scalars_;
    // All of a thread's lines must have their first vector in the same place.
    const int most = vectors_ && pitch_ % vector != 0 && lines > 1 ? threads / vector : threads;
    while (1 << line_bits_ < std::min<Index>(units, most) &&
           (1 << line_bits_ < least || threads >> line_bits_ > lines / 4))
      ++line_bits_;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Panel<Real> panel_at(Real* data) const {
    return {data, panel_.row_stride, panel_.col_stride, panel_.cols};
  }

  /// Of so many rows from `first` on.
  KOKKOS_FORCEINLINE_FUNCTION void start_load(Real* panel, Index first, int rows,
                                              const GroupPlace& place) const {
    for_each_unit(panel, first, rows, place, [](auto width, Real* to, const Real* from) {
      start_vector_copy<decltype(width)::value>(to, from);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(Real* panel, Index first, int rows,
                                         const GroupPlace& place, bool streams) const {
    for_each_unit(panel, first, rows, place, [streams](auto width, const Real* from, Real* to) {
      using Unit = CopyVector<Real, decltype(width)::value>;
      const Unit unit = *reinterpret_cast<const Unit*>(from);
      if (streams) return stream_vector(to, unit);
      *reinterpret_cast<Unit*>(to) = unit;
    });
  }

 private:
  /// Vectors if the panel is aligned as the matrix is, with single reals at the ends of each line.
  template <class Copy>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_unit(Real* panel, Index first, int rows,
                                                 const GroupPlace& place, const Copy& copy) const {
    const int lines = by_rows_ ? rows : scalars_;
    const int length = by_rows_ ? panel_.cols : rows * panel_.row_stride;
    const int first_line = place.rank >> line_bits_;
    const int line_step = place.threads >> line_bits_;
    const int unit = place.rank - (first_line << line_bits_);
    Real* matrix = data_ + first * row_stride_;
    if (vectors_ && (start_ | pitch_ | length) % vector != 0) {
      constexpr int ends = 2 * (vector - 1);
      OBLONG_NO_UNROLL
      for (int i = place.rank; i < lines * ends; i += place.threads) {
        const int line = i / ends;
        const int head = lesser(head_of(line), length);
        const int at = i % ends < head ? i % ends : i % ends + ((length - head) & -vector);
        if (at < length) {
          copy(std::integral_constant<int, 1>(), panel + line * pitch_ + at,
               matrix + line * line_stride_ + at);
        }
      }
    }
    if (first_line >= lines) return;
    Real* inside = panel + first_line * pitch_;
    Real* outside = matrix + first_line * line_stride_;
    const auto down_lines = [&](auto width, Real* in_panel, Real* in_matrix) {
      OBLONG_NO_UNROLL
      for (int line = first_line; line < lines; line += line_step) {
        copy(width, in_panel, in_matrix);
        in_panel += line_step * pitch_;
        in_matrix += line_step * line_stride_;
      }
    };
    if (vectors_) {
      OBLONG_NO_UNROLL
      for (int at = head_of(first_line) + unit * vector; at + vector <= length;
           at += vector << line_bits_)
        down_lines(std::integral_constant<int, vector>(), inside + at, outside + at);
      return;
    }
    OBLONG_NO_UNROLL
    for (int at = unit; at < length; at += 1 << line_bits_)
      down_lines(std::integral_constant<int, 1>(), inside + at, outside + offset_of(along_, at));
  }

  /// The reals before a line's first vector.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int head_of(int line) const {
    return -(start_ + line * pitch_) & (vector - 1);
  }

  Real* data_;
  Index row_stride_, line_stride_;
  Stride<Index> along_;
  Panel<Real> panel_;
  int start_, pitch_, scalars_, line_bits_ = 0;
  bool by_rows_, vectors_;
};

}  // namespace oblong::detail
