// The values that operands are filled with.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

namespace oblong::bench {

enum Seed { seed_a = 1, seed_b, seed_c };

/// A function of the position, so C's first values need no copy. The mixer is SplitMix64's.
template <class Real>
KOKKOS_INLINE_FUNCTION Real random_at(Seed seed, std::int64_t position, int part) {
  auto x = static_cast<std::uint64_t>(4 * position + seed) * 0x9e3779b97f4a7c15U;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
  x = (x ^ x >> 27) * 0x94d049bb133111ebU;
  x ^= x >> 31;
  const Real real = static_cast<Real>(x) * static_cast<Real>(0x1.fffffep-65);
  return part == 0 ? real : real * (static_cast<Real>(x % 2048) / 4096);
}

}  // namespace oblong::bench
