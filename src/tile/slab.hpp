// Moves a few values of k of an operand into scratch, for the multiply-add main loop.
#pragma once

#include "arch/quad.hpp"
#include "tile/tiling.hpp"

namespace oblong::detail {

/// Lines are contiguous, so that a quad of them is one load. The padding spreads the stores of a
/// transposing loader over the banks.
template <class Scalar, int Lines, int K>
struct alignas(Quad<Scalar>) Slab {
  static constexpr int pitch = Lines + Quad<Scalar>::size;
  Scalar at[K * pitch];

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Quad<Scalar> quad(int k, int line) const {
    return load_quad(&at[k * pitch + line]);
  }
};

/// One lane's share of a slab, on its way from memory to scratch. Neighbouring lanes take
/// neighbours in memory, whichever way the operand lies.
template <class Scalar, int Lines, int K, int Lanes>
class SlabShare {
  static_assert(Lanes % K == 0 && Lanes % Lines == 0 && Lines * K % Lanes == 0);
  static constexpr int count = Lines * K / Lanes;
  static constexpr int line_step = Lanes / K;
  static constexpr int k_step = Lanes / Lines;

 public:
  /// Takes the window's first K values of k. What lies outside the window is padding.
  KOKKOS_FORCEINLINE_FUNCTION void fetch(const Window<Scalar>& window, int lane) {
    const bool along_k = runs_along_k(window);
    const int line = along_k ? lane / K : lane % Lines;
    const int k = along_k ? lane % K : lane / Lines;
    const Index step = along_k ? line_step * window.line_stride : k_step * window.k_stride;
    const int reach = along_k ? (window.lines - line - 1) / line_step : (window.k - k - 1) / k_step;
    const int inside = line < window.lines && k < window.k ? reach + 1 : 0;
    Index offset = line * window.line_stride + k * window.k_stride;
    OBLONG_UNROLL
    for (int i = 0; i < count; ++i, offset += step) {
      values_[i] = i < inside ? window.data[offset] : padding<Scalar>();
    }
  }

  /// `window` has the strides of the one that was fetched.
  KOKKOS_FORCEINLINE_FUNCTION void stash(const Window<Scalar>& window, int lane,
                                         Slab<Scalar, Lines, K>& slab) const {
    constexpr int pitch = Slab<Scalar, Lines, K>::pitch;
    if (runs_along_k(window)) {
      stash_every<line_step>(window, &slab.at[lane % K * pitch + lane / K]);
    } else {
      stash_every<k_step * pitch>(window, &slab.at[lane / Lines * pitch + lane % Lines]);
    }
  }

 private:
  template <int Step>
  KOKKOS_FORCEINLINE_FUNCTION void stash_every(const Window<Scalar>& window, Scalar* first) const {
    OBLONG_UNROLL
    for (int i = 0; i < count; ++i)
      first[Index{i} * Step] = conjugate_if(window.conjugate, values_[i]);
  }

  Scalar values_[count];
};

}  // namespace oblong::detail
