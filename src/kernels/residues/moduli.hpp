// From integers to their residues, and back by the Chinese remainder theorem. Plain arithmetic, so
// that it is tested without a GPU.
//
// Modulo each complex modulus, -1 has a root j. Taking x + iy to x + jy and to x - jy keeps sums
// and products, so two real products do for a complex one.
#pragma once

#include <array>
#include <cmath>

#include "arch/int8.hpp"
#include "kernels/residues/sizes.hpp"

namespace oblong::detail {

/// Those of a list have no common factor, and their product is about 2^117.7.
template <bool Complex>
constexpr std::array<std::uint32_t, residue_moduli(Complex)> moduli() {
  if constexpr (Complex) {
    return {241, 233, 229, 221, 205, 197, 193, 181, 173, 157, 149, 137, 113, 109, 101, 97};
  } else {
    return {256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211, 199, 197};
  }
}

/// Lines are scaled to a norm of at most 2 to this power. By Cauchy and Schwarz, the product of two
/// is then under half of the moduli's, so its residues determine it.
inline constexpr double line_norm_bits = 58.3;

/// Of a modulus.
constexpr std::uint32_t root_of_minus_one(std::uint32_t p) {
  std::uint32_t root = 1;
  while ((root * root + 1) % p != 0) ++root;
  return root;
}

struct Modulus {
  std::uint32_t p = 1;
  /// 2^32 / p, rounded up.
  std::uint32_t reciprocal = static_cast<std::uint32_t>(0xffffffffU / p + 1);

  /// Of a number under 2^24.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t of_small(std::uint32_t x) const {
    return x - high_product(x, reciprocal) * p;
  }
  /// The quotient may be one too large, and the difference then wraps round.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t of(std::uint32_t x) const {
    const std::uint32_t rest = of_small(x);
    return lesser(rest, rest + p);
  }
};

/// Adding this makes a scaled value positive, so that its bytes are its digits.
inline constexpr std::uint64_t integer_bias = std::uint64_t{1} << 62;

template <bool Complex>
class ToResidues {
 public:
  static constexpr int parts = Complex ? 2 : 1, planes = residue_planes(Complex);

  constexpr ToResidues() {
    for (int i = 0; i < planes; ++i) {
      Plane& plane = planes_[i];
      const std::uint32_t p = moduli<Complex>()[i / parts];
      plane.modulus = {p};
      for (int part = 0; part < parts; ++part) {
        const std::uint32_t root = part == 0 ? 1 : root_of_minus_one(p);
        std::uint32_t weight = part == 1 && i % 2 == 1 ? p - root : root;
        plane.unbias += p - static_cast<std::uint32_t>(integer_bias % p) * weight % p;
        for (int byte = 0; byte < 8; ++byte, weight = weight * 256 % p)
          plane.weights[part][byte / 4] |= weight << byte % 4 * 8;
      }
    }
  }

  /// Of an integer's parts, each with integer_bias added.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t residue(
      const std::uint64_t (&biased)[parts], int plane) const {
    const Plane& of = planes_[plane];
    std::uint32_t sum = of.unbias;
    OBLONG_UNROLL
    for (int part = 0; part < parts; ++part) {
      sum = dot_of_bytes(static_cast<std::uint32_t>(biased[part]), of.weights[part][0], sum);
      sum = dot_of_bytes(static_cast<std::uint32_t>(biased[part] >> 32), of.weights[part][1], sum);
    }
    return of.modulus.of_small(sum);
  }

 private:
  struct Plane {
    Modulus modulus;
    /// The residue of each byte's place value.
    std::uint32_t weights[parts][2] = {};
    std::uint32_t unbias = 0;
  };

  Plane planes_[planes];
};

/// An integer is the sum of its residues times fixed weights, less a multiple of the moduli's
/// product. All are cut into three limbs of 40 bits, whose sums are exact in double.
template <bool Complex>
class FromResidues {
 public:
  static constexpr int parts = Complex ? 2 : 1, count = residue_moduli(Complex);

  constexpr FromResidues() {
    Wide product = 1;
    for (const std::uint32_t p : moduli<Complex>()) product *= p;
    product_ = limbs_of(product);
    reciprocal_ = limb * limb / static_cast<double>(product);
    for (int i = 0; i < count * parts; ++i) {
      const std::uint32_t p = moduli<Complex>()[i / parts];
      // The two planes' sum is 2 x, and their difference 2 j y.
      const std::uint32_t factor = i % parts == 0 ? parts : 2 * root_of_minus_one(p);
      const auto others = static_cast<std::uint32_t>(product / p % p);
      std::uint32_t inverse = 1;
      while (others * factor * inverse % p != 1) ++inverse;
      weights_[i % parts][i / parts] = limbs_of(product / p * inverse);
    }
  }

  /// Of the four integers whose residues are the bytes of each plane's word. Each part is exact if
  /// a double holds it, and otherwise off by one unit in the last place at most.
  KOKKOS_FORCEINLINE_FUNCTION void rebuild(const std::uint32_t (&words)[count * parts],
                                           double (&values)[parts][4]) const {
    Limbs sums[parts][4];
    OBLONG_UNROLL
    for (int i = 0; i < count; ++i) {
      OBLONG_UNROLL
      for (int byte = 0; byte < 4; ++byte) {
        const int first = byte_of(words[i * parts], byte);
        const int second = Complex ? byte_of(words[i * parts + parts - 1], byte) : 0;
        add(sums[0][byte], small_to_double(first + second), weights_[0][i]);
        if constexpr (Complex) add(sums[1][byte], small_to_double(first - second), weights_[1][i]);
      }
    }
    OBLONG_UNROLL
    for (int i = 0; i < parts * 4; ++i) values[i / 4][i % 4] = reduced(sums[i / 4][i % 4]);
  }

 private:
  using Wide = __uint128_t;
  struct Limbs {
    double high = 0, middle = 0, low = 0;
  };
  static constexpr double limb = 0x1p40;

  static constexpr Limbs limbs_of(Wide x) {
    constexpr Wide mask = (Wide{1} << 40) - 1;
    return {static_cast<double>(x >> 80), static_cast<double>(x >> 40 & mask),
            static_cast<double>(x & mask)};
  }
  KOKKOS_FORCEINLINE_FUNCTION static void add(Limbs& sum, double factor, const Limbs& x) {
    sum = {fma(factor, x.high, sum.high), fma(factor, x.middle, sum.middle),
           fma(factor, x.low, sum.low)};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double reduced(Limbs sum) const {
    add(sum, -rint(sum.high * reciprocal_), product_);
    // An integer that is too large for two limbs, and that a double holds, then has no third.
    const double carry = rint(sum.low / limb);
    return fma(fma(sum.high, limb, sum.middle + carry), limb, fma(-carry, limb, sum.low));
  }

  Limbs weights_[parts][count], product_;
  double reciprocal_ = 0;
};

}  // namespace oblong::detail
