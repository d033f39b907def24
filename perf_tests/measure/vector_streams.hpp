// A CPU's loads and stores at their peak rate.
#pragma once

#include <cstdint>

#include "plan/simd.hpp"

namespace oblong::bench {

struct alignas(64) CacheLine {
  std::uint64_t words[8];
};

/// `copy` reads every other stream and writes the rest. `update` reads and writes each.
enum class Access { read, write, copy, update };

struct Sweep {
  Access access;
  /// An even number. A core keeps more lines in flight from many streams than from one.
  int streams;
  bool prefetch;
};

/// How far a sweep prefetches, also beyond its last line.
inline constexpr int lines_ahead = 32;

/// Visits `length` lines of each stream, side by side. The streams follow one another in `data`.
/// Returns what depends on every load.
template <detail::Simd Vectors>
std::uint64_t sweep_lines(const Sweep& sweep, CacheLine* data, std::int64_t length);

}  // namespace oblong::bench
