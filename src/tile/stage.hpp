// Sixteen values of k of B in scratch, as the tensor cores read them.
#pragma once

#include "tile/bf16_maps.hpp"
#include "tile/fragment.hpp"

namespace oblong::detail {

template <int N>
class alignas(128) Stage {
 public:
  /// Loads the columns that `set_fragment` expects for the 16 slots from `slot` on. Two complex
  /// columns already make a wide store, so they keep their order.
  template <class Scalar>
  OBLONG_DEVICE static FragmentLoader loader(const Window<Scalar>& b, int slot, int lane) {
    const auto column = [](int slot) { return is_complex<Scalar> ? slot : column_in_slot(slot); };
    return {as_floats(b), column(slot + lane / 4), column(slot + lane / 4 + 8), lane};
  }

  /// Called by a whole warp.
  OBLONG_DEVICE void set_fragment(int slot, int lane, const Pieces& pieces) {
    OBLONG_UNROLL
    for (int piece = 0; piece < piece_count; ++piece)
      store_fragment(eights_[piece], slot, lane, pieces.pairs[piece]);
  }

  /// In the order of load_fragment. Called by a whole warp.
  OBLONG_DEVICE Pieces fragment(int slot, int lane) const {
    Pieces pieces;
    OBLONG_UNROLL
    for (int piece = 0; piece < piece_count; ++piece)
      load_fragment(eights_[piece], slot, lane, pieces.pairs[piece]);
    return pieces;
  }

  /// Sets the first or second eight of the slots along k, in one column.
  OBLONG_DEVICE void set_column(int half, int slot, const Pieces& pieces) {
    OBLONG_UNROLL
    for (int piece = 0; piece < piece_count; ++piece) {
      const Bf16Pair(&pairs)[4] = pieces.pairs[piece];
      eights_[piece][half][slot] = {pairs[0], pairs[1], pairs[2], pairs[3]};
    }
  }

  [[nodiscard]] OBLONG_DEVICE std::uint32_t address() const { return scratch_address(eights_); }
  OBLONG_DEVICE static std::uint32_t offset_of(Piece piece) { return piece * sizeof(eights_[0]); }

 private:
  uint4 eights_[piece_count][2][N];
};

}  // namespace oblong::detail
