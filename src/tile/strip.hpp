// A strip in scratch. It lies there the way it lies in memory, so that neighbouring threads take
// neighbours in both.
#pragma once

#include "arch/quad.hpp"
#include "plan/strips.hpp"
#include "tile/tiling.hpp"

namespace oblong::detail {

/// The scratch of a portable kernel.
template <class Scalar>
struct FmaStrips {
  alignas(Quad<Scalar>) Scalar cells[strip_bytes(false) / sizeof(Scalar)];
};

template <class Scalar>
struct Strip {
  Scalar* cells;
  int line_step, step;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Scalar& at(int line, int i) const {
    return cells[line * line_step + i * step];
  }
};

struct StripLayout {
  int first, line_step, step;

  template <class Scalar>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Strip<Scalar> in(Scalar* scratch) const {
    return {scratch + first, line_step, step};
  }
};

/// For a matrix with these strides between its lines and along them.
inline StripLayout lay_out_strip(bool dmma, int first, int lines, int length, Index line_stride,
                                 Index stride) {
  if (lines == 1 || stride <= line_stride) return {first, strip_pitch(dmma, length), 1};
  return {first, 1, strip_pitch(dmma, lines)};
}

}  // namespace oblong::detail
