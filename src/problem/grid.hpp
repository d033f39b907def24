// Where an operand's elements lie.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <oblong/detail/call.hpp>
#include <oblong/detail/problem.hpp>

namespace oblong::detail {

/// One item for each of up to `most_rank` indices, without an allocation.
template <class Item>
class PerIndex {
 public:
  PerIndex() = default;
  PerIndex(std::initializer_list<Item> items) {
    for (const Item& item : items) add(item);
  }

  void add(const Item& item) { items_.at(size_++) = item; }
  /// Removes it from the list.
  Item take(int index) {
    const Item item = items_[index];
    --size_;
    for (int i = index; i < size_; ++i) items_[i] = items_[i + 1];
    return item;
  }

  [[nodiscard]] int size() const { return size_; }
  Item& operator[](int index) { return items_[index]; }
  const Item& operator[](int index) const { return items_[index]; }
  [[nodiscard]] const Item* begin() const { return items_.data(); }
  [[nodiscard]] const Item* end() const { return items_.data() + size_; }

 private:
  std::array<Item, most_rank> items_{};
  int size_ = 0;
};

/// Strides count elements and are not negative.
struct Axis {
  Index extent, stride;
};

struct Grid {
  const void* data;
  PerIndex<Axis> axes;
  Index element_bytes;
};

inline bool is_empty(const Grid& grid) {
  return std::any_of(grid.axes.begin(), grid.axes.end(),
                     [](const Axis& axis) { return axis.extent == 0; });
}

}  // namespace oblong::detail
