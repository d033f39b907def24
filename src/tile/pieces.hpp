// A float as three BF16 pieces, and the tests for when the tensor cores cannot be trusted with it.
#pragma once

#include <cstdint>

#include "arch/hopper.hpp"

namespace oblong::detail {

enum Piece { high, middle, low };
inline constexpr int piece_count = 3;

/// Notices a nonzero input under 2^-110. Its last bits are below BF16's smallest number; and where
/// they happen to be zero, a subnormal piece still costs the tensor cores' sum its precision.
class TinyWatch {
 public:
  OBLONG_DEVICE void see(float x, float y) {
    most_ = greater(most_, greater(key(bits_of(x)), key(bits_of(y))));
  }
  [[nodiscard]] OBLONG_DEVICE bool saw_tiny() const { return most_ > key((127U - 110U) << 23); }

 private:
  // Drops the sign and reverses the order of magnitudes, except that zero stays least. As a
  // multiplication it also spares the integer unit, which the split keeps busy.
  OBLONG_DEVICE static std::uint32_t key(std::uint32_t bits) { return bits * (0U - 2U); }

  std::uint32_t most_ = 0;
};

/// An input that is infinite, NaN or rounds to infinity has a NaN piece, which reaches the sums. So
/// does a product of pieces that overflows, perhaps with the wrong sign.
template <int Count>
OBLONG_DEVICE bool all_finite(const float (&sums)[Count]) {
  float totals[4] = {sums[0], sums[1], sums[2], sums[3]};
  OBLONG_UNROLL
  for (int i = 4; i < Count; ++i) totals[i % 4] += sums[i];
  constexpr std::uint32_t exponent = 0xffU << 23;
  return (bits_of((totals[0] + totals[1]) + (totals[2] + totals[3])) & exponent) != exponent;
}

/// Eight floats, in pairs: a lane's part of a 16 x 16 fragment, or 16 bytes of a stage per piece.
struct Pieces {
  Bf16Pair pairs[piece_count][4];

  OBLONG_DEVICE void set(int pair, float x, float y, TinyWatch& watch) {
    watch.see(x, y);
    OBLONG_UNROLL
    for (int piece = high; piece < low; ++piece) {
      pairs[piece][pair] = round_to_bf16(x, y);
      x -= first_of(pairs[piece][pair]);
      y -= second_of(pairs[piece][pair]);
    }
    pairs[low][pair] = truncate_to_bf16(x, y);
  }
};

/// Call before waiting at a barrier. The compiler would otherwise split after the wait, while
/// others wait in turn, and keep the floats in registers until then.
template <int Count>
OBLONG_DEVICE void finish_splitting(Pieces (&all)[Count]) {
  OBLONG_UNROLL
  for (int i = 0; i < Count * piece_count; ++i) settle(all[i / piece_count].pairs[i % piece_count]);
}

}  // namespace oblong::detail
