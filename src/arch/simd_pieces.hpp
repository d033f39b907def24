// Less than a vector's worth of a row, in the narrowest register that holds it. As in simd.hpp.
#pragma once

#include "arch/simd.hpp"

namespace oblong::detail::OBLONG_SIMD {

/// No vector register is narrower than 16 bytes.
constexpr int register_bytes(int bytes) { return bytes < 16 ? 16 : bytes; }

/// From 8 bytes to a whole vector, loaded and stored as TwoPieces are.
template <class Real, int Bytes = sizes.vector_bytes>
struct OnePiece {
  using Values = typename VectorOf<Real, register_bytes(Bytes)>::Type;
  using Doubles = VectorOf<double, 16>::Type;

  OBLONG_SIMD_INLINE static Values load(const Real* from, Index /*second*/) {
    std::conditional_t<Bytes == 8, double, Values> bits;
    std::memcpy(&bits, from, Bytes);
    if constexpr (Bytes == 8) {
      return (Values)Doubles{bits, bits};
    } else {
      return bits;
    }
  }

  OBLONG_SIMD_INLINE static void store(Real* to, Index /*second*/, const Values& values) {
    if constexpr (Bytes == 8) {
      const double bits = ((Doubles)values)[0];
      std::memcpy(to, &bits, Bytes);
    } else {
      std::memcpy(to, &values, Bytes);
    }
  }
};

/// Two pieces of so many bytes each, of which the `second` lies that many reals on. They may
/// overlap. Spare lanes repeat them, and so raise no floating-point exception of their own.
template <class Real, int Bytes>
struct TwoPieces {
  using Values = typename VectorOf<Real, (Bytes < 8 ? 16 : 2 * Bytes)>::Type;
  /// What a piece moves as.
  using Bits = std::conditional_t<
      Bytes == 4, float,
      std::conditional_t<Bytes == 8, double,
                         typename VectorOf<double, register_bytes(Bytes)>::Type>>;

  OBLONG_SIMD_INLINE static Values load(const Real* from, Index second) {
    Bits low;
    Bits high;
    std::memcpy(&low, from, Bytes);
    std::memcpy(&high, from + second, Bytes);
    if constexpr (Bytes == 4) return Values{low, high, low, high};
    if constexpr (Bytes == 8) return (Values)VectorOf<double, 16>::Type{low, high};
#ifdef __AVX2__
    if constexpr (Bytes == 16) return (Values)_mm256_set_m128d(high, low);
#endif
#ifdef __AVX512F__
    if constexpr (Bytes == 32)
      return (Values)_mm512_maskz_insertf64x4(0xff, _mm512_castpd256_pd512(low), high, 1);
#endif
  }

  OBLONG_SIMD_INLINE static void store(Real* to, Index second, const Values& values) {
    const Bits low = piece<0>(values);
    const Bits high = piece<1>(values);
    std::memcpy(to, &low, Bytes);
    std::memcpy(to + second, &high, Bytes);
  }

 private:
  template <int Number>
  OBLONG_SIMD_INLINE static Bits piece(const Values& values) {
    if constexpr (Bytes <= 8) return ((typename VectorOf<Bits, 16>::Type)values)[Number];
#ifdef __AVX2__
    if constexpr (Bytes == 16) return _mm256_extractf128_pd((__m256d)values, Number);
#endif
#ifdef __AVX512F__
    if constexpr (Bytes == 32) return _mm512_maskz_extractf64x4_pd(0xf, (__m512d)values, Number);
#endif
  }
};

}  // namespace oblong::detail::OBLONG_SIMD
