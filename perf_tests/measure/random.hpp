// The values that operands are filled with.
#pragma once

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdint>

#include "measure/conditions.hpp"

namespace oblong::bench {

enum Seed { seed_a = 1, seed_b, seed_c };

/// SplitMix64's output at that step.
KOKKOS_INLINE_FUNCTION std::uint64_t random_bits(std::uint64_t step) {
  std::uint64_t x = step * 0x9e3779b97f4a7c15U;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
  x = (x ^ x >> 27) * 0x94d049bb133111ebU;
  return x ^ x >> 31;
}

KOKKOS_INLINE_FUNCTION std::uint64_t bits_at(Seed seed, std::int64_t position) {
  return random_bits(static_cast<std::uint64_t>(4 * position + seed));
}

/// A function of the position, so C's first values need no copy. Real parts are uniform in [0, 1).
/// An imaginary part is up to half its real part, so that the terms of a sum never cancel.
template <class Real>
KOKKOS_INLINE_FUNCTION Real random_at(Seed seed, std::int64_t position, int part) {
  const std::uint64_t x = bits_at(seed, position);
  const Real real = static_cast<Real>(x) * static_cast<Real>(0x1.fffffep-65);
  return part == 0 ? real : real * (static_cast<Real>(x % 2048) / 4096);
}

/// In (0, 1], so that it has a logarithm.
KOKKOS_INLINE_FUNCTION double fraction_from(std::uint64_t bits) {
  return static_cast<double>((bits >> 11) + 1) * 0x1p-53;
}

/// By the Box-Muller transform.
KOKKOS_INLINE_FUNCTION double normal_from(std::uint64_t bits) {
  constexpr double turn = 6.283185307179586;
  return sqrt(-2 * log(fraction_from(bits))) * cos(turn * fraction_from(random_bits(bits)));
}

/// Except in uniform data, the parts of a complex number are independent.
template <class Real>
KOKKOS_INLINE_FUNCTION Real draw(Data data, Seed seed, std::int64_t position, int part) {
  if (data == Data::uniform) return random_at<Real>(seed, position, part);
  const std::uint64_t bits = bits_at(seed, 2 * position + part);
  if (data == Data::normal) return static_cast<Real>(normal_from(bits));
  if (data == Data::lognormal) return static_cast<Real>(exp(normal_from(bits)));
  // The factor keeps a float from rounding up to 1.
  const double size = data == Data::wide ? exp2(60 * fraction_from(bits) - 30)
                                         : fraction_from(bits) * 0x1.fffffep-1;
  return static_cast<Real>(bits % 2 == 0 ? size : -size);
}

}  // namespace oblong::bench
