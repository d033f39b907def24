// Moves a few values of k of an operand into shared memory, for the multiply-add main loop.
#pragma once

#include "arch/vec128.hpp"
#include "kernels/common/tile_scheduler.hpp"

namespace oblong::detail {

/// Lines are contiguous, so that a 128-bit vector of them is one load. The padding spreads the
/// stores of a transposing loader over the banks.
template <class Scalar, int Lines, int K>
struct alignas(Vec128<Scalar>) SharedTile {
  static constexpr int pitch = Lines + Vec128<Scalar>::size;
  Scalar at[K * pitch];

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vec128<Scalar> vec(int k, int line) const {
    return load_vec128(&at[k * pitch + line]);
  }
};

/// One lane's fragment of a shared tile, on its way from global to shared memory. Neighbouring
/// lanes take neighbours in memory, whichever way the operand lies.
template <class Scalar, int Lines, int K, int Lanes>
class SharedTileLoader {
  static_assert(Lanes % K == 0 && Lanes % Lines == 0 && Lines * K % Lanes == 0);
  static constexpr int count = Lines * K / Lanes;
  static constexpr int line_step = Lanes / K;
  static constexpr int k_step = Lanes / Lines;

 public:
  /// Takes the input tile's first K values of k. What lies outside it is padding.
  KOKKOS_FORCEINLINE_FUNCTION void fetch(const InputTile<Scalar>& input, int lane) {
    const bool along_k = runs_along_k(input);
    const int line = along_k ? lane / K : lane % Lines;
    const int k = along_k ? lane % K : lane / Lines;
    const Index step = along_k ? line_step * input.line_stride : k_step * input.k_stride;
    const int reach = along_k ? (input.lines - line - 1) / line_step : (input.k - k - 1) / k_step;
    const int inside = line < input.lines && k < input.k ? reach + 1 : 0;
    Index offset = line * input.line_stride + k * input.k_stride;
    OBLONG_UNROLL
    for (int i = 0; i < count; ++i, offset += step) {
      values_[i] = i < inside ? input.data[offset] : padding<Scalar>();
    }
  }

  /// `input` has the strides of the one that was fetched.
  KOKKOS_FORCEINLINE_FUNCTION void store_shared(const InputTile<Scalar>& input, int lane,
                                                SharedTile<Scalar, Lines, K>& shared_tile) const {
    constexpr int pitch = SharedTile<Scalar, Lines, K>::pitch;
    if (runs_along_k(input)) {
      store_every<line_step>(input, &shared_tile.at[lane % K * pitch + lane / K]);
    } else {
      store_every<k_step * pitch>(input, &shared_tile.at[lane / Lines * pitch + lane % Lines]);
    }
  }

 private:
  template <int Step>
  KOKKOS_FORCEINLINE_FUNCTION void store_every(const InputTile<Scalar>& input,
                                               Scalar* first) const {
    OBLONG_UNROLL
    for (int i = 0; i < count; ++i)
      first[Index{i} * Step] = conjugate_if(input.conjugate, values_[i]);
  }

  Scalar values_[count];
};

}  // namespace oblong::detail
