#include "problem/overlap.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

namespace oblong::detail {
namespace {

// The sums of multiples of a few strides, each stride taken from 0 to `most` times.
class Offsets {
 public:
  void add(Index stride, Index most) {
    if (stride == 0 || most == 0) return;
    int at = 0;
    while (at < count_ && terms_[at].stride > stride) ++at;
    if (at < count_ && terms_[at].stride == stride) {
      terms_[at].most += most;
      return;
    }
    for (int i = count_++; i > at; --i) terms_[i] = terms_[i - 1];
    terms_[at] = {stride, most};
  }

  // Tries each count of the largest stride that leaves a remainder within the others' reach.
  // Blocks of one matrix have equal strides, which merge, so they take a step or two.
  [[nodiscard]] bool contains(Index target, int first = 0) const {
    if (first == count_) return target == 0;
    Index reach = 0;
    Index divisor = terms_[first].stride;
    for (int i = first + 1; i < count_; ++i) {
      reach += terms_[i].stride * terms_[i].most;
      divisor = std::gcd(divisor, terms_[i].stride);
    }
    if (target % divisor != 0) return false;
    const Term term = terms_[first];
    const Index fewest = target > reach ? (target - reach - 1) / term.stride + 1 : 0;
    for (Index times = std::min(term.most, target / term.stride); times >= fewest; --times) {
      if (contains(target - times * term.stride, first + 1)) return true;
    }
    return false;
  }

 private:
  struct Term {
    Index stride, most;
  };
  std::array<Term, 2 * most_rank + 1> terms_{};  // by falling stride
  int count_ = 0;
};

// Steps along the two first meet at the strides' least common multiple.
bool meet(const Axis& x, const Axis& y) {
  const Index divisor = std::gcd(x.stride, y.stride);
  return y.stride / divisor < x.extent && x.stride / divisor < y.extent;
}

// Whether steps forwards along one axis can be undone by steps either way along the later ones.
bool is_undone(const PerIndex<Axis>& axes, int first) {
  const Axis& axis = axes[first];
  if (first + 2 == axes.size()) return meet(axis, axes[first + 1]);
  Offsets offsets;
  offsets.add(axis.stride, axis.extent - 2);
  Index middle = 0;
  for (int i = first + 1; i < axes.size(); ++i) {
    offsets.add(axes[i].stride, 2 * (axes[i].extent - 1));
    middle += axes[i].stride * (axes[i].extent - 1);
  }
  return middle >= axis.stride && offsets.contains(middle - axis.stride);
}

}  // namespace

std::uintptr_t begin_of(const Grid& grid) { return reinterpret_cast<std::uintptr_t>(grid.data); }

std::uintptr_t end_of(const Grid& grid) {
  Index last = 0;
  for (const Axis& axis : grid.axes) last += (axis.extent - 1) * axis.stride;
  return begin_of(grid) + static_cast<std::uintptr_t>((last + 1) * grid.element_bytes);
}

bool overlaps_itself(const Grid& grid) {
  if (is_empty(grid)) return false;
  // By falling stride, so that the axes of an ordinary View cannot even reach one another.
  PerIndex<Axis> axes;
  for (const Axis& axis : grid.axes) {
    if (axis.extent == 1) continue;
    if (axis.stride == 0) return true;
    axes.add(axis);
    for (int i = axes.size() - 1; i > 0 && axes[i - 1].stride < axes[i].stride; --i)
      std::swap(axes[i - 1], axes[i]);
  }
  for (int first = 0; first + 1 < axes.size(); ++first) {
    if (is_undone(axes, first)) return true;
  }
  return false;
}

bool overlap(const Grid& x, const Grid& y) {
  if (is_empty(x) || is_empty(y)) return false;
  if (end_of(x) <= begin_of(y) || end_of(y) <= begin_of(x)) return false;

  // Count x forwards from its first unit and y backwards from its last. They share a unit exactly
  // if two such offsets add up to the distance between those ends.
  const auto distance = static_cast<Index>(end_of(y) - begin_of(x));
  const Index unit = std::gcd(std::gcd(x.element_bytes, y.element_bytes), distance);
  Offsets offsets;
  for (const Grid* grid : {&x, &y}) {
    const Index units = grid->element_bytes / unit;
    for (const Axis& axis : grid->axes) offsets.add(axis.stride * units, axis.extent - 1);
    offsets.add(1, units - 1);
  }
  return offsets.contains(distance / unit - 1);
}

}  // namespace oblong::detail
