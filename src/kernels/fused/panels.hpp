// Panels of V and W in a GPU's shared memory, and the copies that fill and empty them.
#pragma once

#include <cstdint>

#include "arch/async_copy.hpp"
#include "kernels/fused/plan.hpp"
#include "kernels/fused/small_matrices.hpp"

namespace oblong::detail {

/// A matrix in shared memory as a product takes it: `count` lines that run along k.
template <class Element>
struct SharedLines {
  Element* data;
  Stride<int> line, k;
  int count;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Element& operator()(int which, int at) const {
    return data[offset_of(line, which) + offset_of(k, at)];
  }
  /// From an even line and an even k on.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION SharedLines from(int first_line, int first_k) const {
    return {data + (first_line >> 1) * line.pair + (first_k >> 1) * k.pair, line, k,
            count - first_line};
  }
  /// Lines beyond the last repeat it, for sums that are then dropped.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Element* start(int which) const {
    return data + offset_of(line, lesser(which, count - 1));
  }
};

/// Where the elements of V or W lie, in global memory and in a panel.
template <class Real>
class TallPanel {
  static constexpr int vector = 16 / sizeof(Real);

 public:
  TallPanel(const RealMatrix<Real>& matrix, int cols, int parts, const PanelLayout& layout,
            int rows)
      : data_(matrix.data),
        row_stride_(matrix.row_stride),
        line_stride_(layout.by_rows ? matrix.row_stride : matrix.col_stride),
        along_(stride_of_parts(layout.by_rows ? matrix.col_stride : matrix.row_stride, parts)),
        rows_(layout.by_rows ? Stride<int>{2 * layout.pitch, layout.pitch}
                             : Stride<int>{2 * parts, parts}),
        cols_(layout.by_rows ? Stride<int>{2, 1} : stride_of_parts(layout.pitch, parts)),
        width_(cols),
        pitch_(layout.pitch),
        lines_(layout.by_rows ? rows : cols / parts),
        by_rows_(layout.by_rows),
        vectors_(along_.pair == 2 && line_stride_ % vector == 0 &&
                 reinterpret_cast<std::uintptr_t>(data_) % 16 == 0),
        parts_(static_cast<char>(parts)) {
    units_ = static_cast<int>(ceil_div(by_rows_ ? cols : rows * parts, vectors_ ? vector : 1));
  }

  /// With k along the columns, and along the rows.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION SharedLines<Real> rows(Real* panel, int count) const {
    return {panel, rows_, cols_, count};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION SharedLines<Real> columns(Real* panel) const {
    return {panel, cols_, rows_, width_};
  }

  /// Of so many rows from `first` on. The panel's other rows become zeros.
  template <int Threads>
  KOKKOS_FORCEINLINE_FUNCTION void start_load(Real* panel, Index first, int count, int rank) const {
    if (vectors_) {
      for_each_unit<Threads, vector>(first, count, rank, [&](int at, Real* from, int inside) {
        start_partial_copy<vector>(panel + at, from, inside);
      });
    } else {
      for_each_unit<Threads, 1>(first, count, rank, [&](int at, Real* from, int inside) {
        start_partial_copy<1>(panel + at, from, inside);
      });
    }
  }

  template <int Threads>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Real* panel, Index first, int count,
                                         int rank) const {
    if (vectors_) {
      using Unit = CopyVector<Real, vector>;
      for_each_unit<Threads, vector>(first, count, rank, [&](int at, Real* to, int inside) {
        if (inside == vector) {
          *reinterpret_cast<Unit*>(to) = *reinterpret_cast<const Unit*>(panel + at);
        } else {
          OBLONG_NO_UNROLL
          for (int i = 0; i < inside; ++i) to[i] = panel[at + i];
        }
      });
    } else {
      for_each_unit<Threads, 1>(first, count, rank, [&](int at, Real* to, int inside) {
        if (inside > 0) *to = panel[at];
      });
    }
  }

 private:
  /// `use` takes a unit's place in the panel and in the matrix, and how many of its reals exist.
  template <int Threads, int Unit, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_unit(Index first, int count, int rank,
                                                 const Use& use) const {
    if (width_ == 0) return;
    Real* corner = data_ + first * row_stride_;
    const int lines = by_rows_ ? count : lines_;
    const int length = by_rows_ ? width_ : count * parts_;
    const int line_step = Threads / units_;
    const int unit_step = Threads - line_step * units_;
    int line = rank / units_;
    int unit = rank - line * units_;
    while (line < lines_) {
      const int at = unit * Unit;
      const int inside = line < lines ? greater(lesser(length - at, Unit), 0) : 0;
      use(line * pitch_ + at,
          corner + line * line_stride_ + (Unit > 1 ? at : offset_of(along_, at)), inside);
      unit += unit_step;
      line += line_step + (unit >= units_ ? 1 : 0);
      unit -= unit >= units_ ? units_ : 0;
    }
  }

  Real* data_;
  Index row_stride_, line_stride_;
  Stride<Index> along_;
  Stride<int> rows_, cols_;
  int width_, pitch_, lines_, units_;
  bool by_rows_, vectors_;
  char parts_;
};

}  // namespace oblong::detail
