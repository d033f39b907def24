// A CPU's vector registers, through the compiler's vector types.
//
// What includes this file is compiled once for each instruction set, into the namespace that
// OBLONG_SIMD names. It must call no inline function from outside that namespace, not even
// std::min: the linker keeps one copy of such a function, which an older processor may not run.
#pragma once

#include <cstring>
#include <oblong/detail/problem.hpp>
#include <type_traits>
#include <utility>

#include "plan/simd.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define OBLONG_SIMD_INLINE inline __attribute__((always_inline))
// Accumulators stay in registers only if every index is a constant.
#define OBLONG_SIMD_UNROLL _Pragma("GCC unroll 32")

namespace oblong::detail::OBLONG_SIMD {

inline constexpr SimdSizes sizes = simd_sizes[static_cast<int>(Simd::OBLONG_SIMD)];
inline constexpr int cache_line = 64;

template <class Real, int Bytes = sizes.vector_bytes>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias
  typedef Real Type __attribute__((vector_size(Bytes)));
};
template <class Real>
using Vector = typename VectorOf<Real>::Type;

template <class Real>
inline constexpr int lanes = sizes.vector_bytes / sizeof(Real);

template <class Count>
constexpr Count at_most(Count count, Count most) {
  return count < most ? count : most;
}
constexpr int groups_of(int size, int count) { return (count + size - 1) / size; }

template <class Real>
OBLONG_SIMD_INLINE Vector<Real> load(const Real* from) {
  Vector<Real> values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

template <class Real>
OBLONG_SIMD_INLINE void store(Real* to, const Vector<Real>& values) {
  std::memcpy(to, &values, sizeof values);
}

#ifdef __AVX2__
/// Whole in its first `words` of four bytes.
OBLONG_SIMD_INLINE __m256i first_words(int words) {
  return _mm256_cmpgt_epi32(_mm256_set1_epi32(words), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}
#endif

/// What a load gives the lanes beyond an edge. Zeros are for lanes that are added to others. Lanes
/// that are dropped take quiet NaNs, since a zero times an infinity would raise FE_INVALID.
enum class Padding { zeros, nans };

template <Padding Fill, class Real>
OBLONG_SIMD_INLINE Vector<Real> padding() {
  Vector<Real> values;
  std::memset(&values, Fill == Padding::nans ? 0xff : 0, sizeof values);
  return values;
}

/// Touches only `count` values.
template <Padding Fill, class Real>
OBLONG_SIMD_INLINE Vector<Real> load_first(const Real* from, int count) {
  Vector<Real> values = padding<Fill, Real>();
  [[maybe_unused]] const int words = count * static_cast<int>(sizeof(Real) / 4);
#ifdef __AVX512F__
  if constexpr (sizeof(Vector<Real>) == 64)
    return (Vector<Real>)_mm512_mask_loadu_ps((__m512)values, (1U << words) - 1, from);
#endif
#ifdef __AVX2__
  if constexpr (sizeof(Vector<Real>) == 32) {
    const __m256i mask = first_words(words);
    const auto loaded = (__m256i)_mm256_maskload_ps(reinterpret_cast<const float*>(from), mask);
    return (Vector<Real>)(loaded | (~mask & (__m256i)values));
  }
#endif
  OBLONG_SIMD_UNROLL
  for (int i = 0; i < lanes<Real>; ++i) values[i] = i < count ? from[i] : values[i];
  return values;
}

template <class Real>
OBLONG_SIMD_INLINE void store_first(Real* to, int count, const Vector<Real>& values) {
  [[maybe_unused]] const int words = count * static_cast<int>(sizeof(Real) / 4);
#ifdef __AVX512F__
  if constexpr (sizeof values == 64)
    return _mm512_mask_storeu_ps(to, (1U << words) - 1, (__m512)values);
#endif
#ifdef __AVX2__
  if constexpr (sizeof values == 32)
    return _mm256_maskstore_ps(reinterpret_cast<float*>(to), first_words(words), (__m256)values);
#endif
  OBLONG_SIMD_UNROLL
  for (int i = 0; i < lanes<Real>; ++i) {
    if (i < count) to[i] = values[i];
  }
}

template <class Order, class Values, int... Lane>
OBLONG_SIMD_INLINE Values shuffled(const Values& x, const Values& y,
                                   std::integer_sequence<int, Lane...> /*lanes*/) {
#ifdef __clang__
  return __builtin_shufflevector(x, y, Order::source(Lane, sizeof...(Lane))...);
#else
  return __builtin_shuffle(x, y, decltype(x < y){Order::source(Lane, sizeof...(Lane))...});
#endif
}

/// `Order::source` numbers the lanes of y after those of x.
template <class Order, class Values>
OBLONG_SIMD_INLINE Values shuffled(const Values& x, const Values& y) {
  return shuffled<Order>(x, y, std::make_integer_sequence<int, sizeof x / sizeof x[0]>());
}

/// Exchanges each real part with its imaginary part.
struct SwapParts {
  static constexpr int source(int lane, int /*lanes*/) { return lane ^ 1; }
};

/// The first or the second half of each vector, their elements of `Parts` lanes interleaved.
template <int Parts, int Half>
struct Zip {
  static constexpr int source(int lane, int count) {
    return lane / Parts % 2 * count + Half * count / 2 + lane / (2 * Parts) * Parts + lane % Parts;
  }
};

/// The even or the odd lanes of both vectors.
template <int Odd>
struct Unzip {
  static constexpr int source(int lane, int /*lanes*/) { return 2 * lane + Odd; }
};

template <class Real, class Values = Vector<Real>>
OBLONG_SIMD_INLINE Values alternating(Real even, Real odd) {
  Values values{};
  OBLONG_SIMD_UNROLL
  for (unsigned i = 0; i < sizeof values / sizeof(Real); ++i) values[i] = i % 2 == 0 ? even : odd;
  return values;
}

/// Of a vector's worth of floats, if `Real` is double.
template <class Real, class Stored>
OBLONG_SIMD_INLINE Vector<Real> load_widened(const Stored* from) {
  if constexpr (std::is_same_v<Real, Stored>) {
    return load(from);
  } else {
#if defined(__AVX512F__)
    if constexpr (sizes.vector_bytes == 64)
      return _mm512_maskz_cvtps_pd(0xff, _mm256_loadu_ps(from));
#endif
#if defined(__AVX2__)
    if constexpr (sizes.vector_bytes == 32) return _mm256_cvtps_pd(_mm_loadu_ps(from));
#endif
    Vector<Real> values{};
    OBLONG_SIMD_UNROLL
    for (int i = 0; i < lanes<Real>; ++i) values[i] = from[i];
    return values;
  }
}

/// Likewise of `count` values, with zeros after them.
template <class Real, class Stored>
OBLONG_SIMD_INLINE Vector<Real> load_first_widened(const Stored* from, int count) {
  const Vector<Stored> values = load_first<Padding::zeros>(from, count);
  return load_widened<Real>(reinterpret_cast<const Stored*>(&values));
}

/// Hides how a pointer advances. The compiler would give each address that derives from it a
/// register and an addition of its own.
template <class Pointer>
OBLONG_SIMD_INLINE void conceal(Pointer& pointer) {
  asm("" : "+r"(pointer));
}

/// Into the first-level cache. It need not be there.
OBLONG_SIMD_INLINE void prefetch_near(const void* address, Index bytes_on) {
  __builtin_prefetch(static_cast<const char*>(address) + bytes_on);
}

/// Into the second-level cache. Any address will do.
OBLONG_SIMD_INLINE void prefetch_far(const void* address) { __builtin_prefetch(address, 0, 2); }

/// sum + a * b. With AVX2's sixteen registers all in use, GCC would interleave several steps of a
/// loop and spill accumulators, so there the instruction is written out.
template <class Real, class Values>
OBLONG_SIMD_INLINE Values multiply_add_in_place(Values sum, Real a, Values b) {
#if defined(__FMA__) && !defined(__AVX512F__)
  if constexpr (sizeof(Values) == 32) {
    const Values all = a - Values{};
    if constexpr (sizeof(Real) == 8) {
      asm volatile("vfmadd231pd %2, %1, %0" : "+x"(sum) : "x"(all), "x"(b));
    } else {
      asm volatile("vfmadd231ps %2, %1, %0" : "+x"(sum) : "x"(all), "x"(b));
    }
    return sum;
  }
#endif
  return sum + a * b;
}

}  // namespace oblong::detail::OBLONG_SIMD
