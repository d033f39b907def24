// Asks the cache for what a CPU's main loop needs next, a few lines at a time between its products.
// The processor's own prefetcher rests while a loop works on what it has, and in a burst the
// requests would wait for each other. The requests go to the L2 cache; asking the L1 cache for A or
// C gains nothing.
#pragma once

#include <cstdint>

#include "arch/simd.hpp"

namespace oblong::detail::OBLONG_SIMD {

/// Lines of a matrix, each of `length` elements. Strides count reals.
template <class Real>
struct Patch {
  const Real* data;
  int lines, length;
  Index line_stride, stride;
};

class Lookahead {
 public:
  /// Takes the `share`th of so many `shares` of a patch. One that is scattered is left out.
  template <int Parts, class Real>
  OBLONG_SIMD_INLINE void add(Patch<Real> x, int share = 0, int shares = 1) {
    if (x.stride != Parts || (x.length == 1 && x.line_stride == Parts))
      x = {x.data, x.length, x.lines, x.stride, x.line_stride};
    if (x.stride != Parts || x.lines <= 0 || x.length <= 0) return;
    constexpr auto bytes = static_cast<Index>(sizeof(Real));
    const auto first = reinterpret_cast<Address>(x.data);
    Index length = x.length * (Parts * bytes);
    Segments segments{first, 0, x.line_stride * bytes, x.lines};
    if (segments.stride < length + cache_line) {
      length += (segments.count - 1) * segments.stride;
      segments.count = 1;
    }
    const bool alike = segments.count == 1 || segments.stride % cache_line == 0;
    const Index skew = alike ? static_cast<Index>(first % cache_line) : cache_line - bytes;
    segments.lines = (skew + length + cache_line - 1) / cache_line;
    if (shares > 1) {
      Index& extent = segments.count > 1 ? segments.count : segments.lines;
      const Index each = groups_of(shares, static_cast<int>(extent));
      segments.first += share * each * (segments.count > 1 ? segments.stride : cache_line);
      extent = at_most(each, extent - share * each);
      if (extent <= 0) return;
    }
    lines_ += segments.count * segments.lines;
    queue_[size_++] = segments;
  }

  /// Spreads what was added over this many calls of `step`.
  OBLONG_SIMD_INLINE void start(int steps) {
    if (size_ == 0) return;
    pace_ = lines_ <= steps ? 1 : groups_of(steps, static_cast<int>(lines_));
    enter(queue_[0]);
  }

  OBLONG_SIMD_INLINE void step() {
    for (int i = pace_; i > 0; --i) {
      prefetch_far(reinterpret_cast<const void*>(at_));  // NOLINT(performance-no-int-to-ptr)
      at_ += cache_line;
      if (--left_ == 0 && !next_segment()) break;
    }
  }

 private:
  using Address = std::uintptr_t;
  /// `count` segments of so many cache lines, `stride` bytes apart.
  struct Segments {
    Address first;
    Index lines, stride, count;
  };

  OBLONG_SIMD_INLINE void enter(const Segments& segments) {
    at_ = segments.first;
    left_ = segments.lines;
  }

  OBLONG_SIMD_INLINE bool next_segment() {
    Segments& segments = queue_[current_];
    segments.first += segments.stride;
    if (--segments.count == 0 && ++current_ == size_) {
      pace_ = 0;
      return false;
    }
    enter(queue_[current_]);
    return true;
  }

  Segments queue_[3];  // one for each operand
  int size_ = 0, current_ = 0, pace_ = 0;
  Index lines_ = 0;
  Address at_ = 0;
  Index left_ = 0;  // of the current segment
};

}  // namespace oblong::detail::OBLONG_SIMD
