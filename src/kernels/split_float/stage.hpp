// Sixteen values of k of B in shared memory, as the tensor cores read them.
#pragma once

#include "kernels/common/fragment_slots.hpp"
#include "kernels/split_float/fragment.hpp"

namespace oblong::detail {

template <int N>
class alignas(128) Stage {
 public:
  /// Loads the columns that `set_fragment` expects for the 16 slots from `slot` on. Two complex
  /// columns already make a wide store, so they keep their order.
  template <class Scalar>
  OBLONG_DEVICE static FragmentLoader loader(const InputTile<Scalar>& b, int slot, int lane) {
    const auto column = [](int slot) { return is_complex<Scalar> ? slot : column_in_slot(slot); };
    return {as_floats(b), column(slot + lane / 4), column(slot + lane / 4 + 8), lane};
  }

  /// Called by a whole warp.
  OBLONG_DEVICE void set_fragment(int slot, int lane, const Components& components) {
    OBLONG_UNROLL
    for (int component = 0; component < component_count; ++component)
      store_fragment(eights_[component], slot, lane, components.pairs[component]);
  }

  /// In the order of load_fragment. Called by a whole warp.
  OBLONG_DEVICE Components fragment(int slot, int lane) const {
    Components components;
    OBLONG_UNROLL
    for (int component = 0; component < component_count; ++component)
      load_fragment(eights_[component], slot, lane, components.pairs[component]);
    return components;
  }

  /// Sets the first or second eight of the slots along k, in one column.
  OBLONG_DEVICE void set_column(int half, int slot, const Components& components) {
    OBLONG_UNROLL
    for (int component = 0; component < component_count; ++component) {
      const Bf16Pair(&pairs)[4] = components.pairs[component];
      eights_[component][half][slot] = {pairs[0], pairs[1], pairs[2], pairs[3]};
    }
  }

  [[nodiscard]] OBLONG_DEVICE std::uint32_t address() const { return shared_address(eights_); }
  OBLONG_DEVICE static std::uint32_t offset_of(Component component) {
    return component * sizeof(eights_[0]);
  }

 private:
  uint4 eights_[component_count][2][N];
};

}  // namespace oblong::detail
