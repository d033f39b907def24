// A float as three BF16 components, and the tests for when the tensor cores would get it wrong.
#pragma once

#include <cstdint>

#include "arch/bf16.hpp"

namespace oblong::detail {

enum Component { high, middle, low };
inline constexpr int component_count = 3;

/// Notices a nonzero input under 2^-110. Its last bits are below BF16's smallest number; and where
/// they happen to be zero, a subnormal component still costs the tensor cores' sum its precision.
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

/// Whether the accumulators show that the tensor cores left float's range.
///
/// An input that is infinite, NaN or rounds to infinity has a NaN component, which reaches the
/// sums. A product of components that overflows does too, perhaps with the wrong sign. At the other
/// end, sums that are all near underflow have lost their small terms.
template <int Count>
OBLONG_DEVICE bool out_of_range(const float (&sums)[Count]) {
  float totals[4] = {fabsf(sums[0]), fabsf(sums[1]), fabsf(sums[2]), fabsf(sums[3])};
  OBLONG_UNROLL
  for (int i = 4; i < Count; ++i) totals[i % 4] += fabsf(sums[i]);
  // One total for each of the lane's two rows.
  const float upper = totals[0] + totals[1];
  const float lower = totals[2] + totals[3];
  TinyWatch watch;
  watch.see(upper, lower);
  constexpr std::uint32_t infinity = 0xffU << 23;
  return watch.saw_tiny() || bits_of(upper + lower) >= infinity;
}

/// Eight floats, in pairs: a lane's part of a 16 x 16 fragment, or 16 bytes of a stage per
/// component.
struct Components {
  Bf16Pair pairs[component_count][4];

  OBLONG_DEVICE void set(int pair, float x, float y, TinyWatch& watch) {
    watch.see(x, y);
    OBLONG_UNROLL
    for (int component = high; component < low; ++component) {
      pairs[component][pair] = round_to_bf16(x, y);
      x -= first_of(pairs[component][pair]);
      y -= second_of(pairs[component][pair]);
    }
    pairs[low][pair] = truncate_to_bf16(x, y);
  }
};

/// Call before waiting at a barrier. The compiler would otherwise split after the wait, while
/// others wait too, and keep the floats in registers until then.
template <int Count>
OBLONG_DEVICE void finish_splitting(Components (&all)[Count]) {
  OBLONG_UNROLL
  for (int i = 0; i < Count * component_count; ++i)
    settle(all[i / component_count].pairs[i % component_count]);
}

}  // namespace oblong::detail
