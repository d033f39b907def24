// A panel in shared memory. It lies there the way it lies in memory, so that neighbouring threads
// take neighbours in both.
#pragma once

#include "arch/vec128.hpp"
#include "kernels/common/planning/panel_sizes.hpp"
#include "kernels/common/tile_scheduler.hpp"

namespace oblong::detail {

template <class Scalar>
struct Panel {
  Scalar* cells;
  int line_step, step;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Scalar& at(int line, int i) const {
    return cells[line * line_step + i * step];
  }
};

struct PanelLayout {
  int first, line_step, step;

  template <class Scalar>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Panel<Scalar> in(Scalar* smem) const {
    return {smem + first, line_step, step};
  }
};

/// For a matrix with these strides between its lines and along them.
inline PanelLayout lay_out_panel(const PanelFormat& format, int first, int lines, int length,
                                 Index line_stride, Index stride) {
  if (lines == 1 || stride <= line_stride) return {first, panel_pitch(format, length), 1};
  return {first, 1, panel_pitch(format, lines)};
}

}  // namespace oblong::detail
