// Turns vectors of sums into elements of C, with the arithmetic of LinearCombination.
#pragma once

#include "kernels/simd/packing.hpp"
#include "kernels/simd/work_tile.hpp"

namespace oblong::detail::OBLONG_SIMD {

template <class Real, int Parts>
struct Epilogue {
  Factor<Real> alpha, beta;
  /// -1 for a conjugated input.
  Real sign_a, sign_b;

  OBLONG_SIMD_INLINE Epilogue(const SimdWorkTile<Real>& work, const Factor<Real>& beta)
      : alpha(work.alpha),
        beta(beta),
        sign_a(work.a.conjugate ? -1 : 1),
        sign_b(work.b.conjugate ? -1 : 1) {}

  /// From the sums of A's real parts times B, and of its imaginary parts times B.
  [[nodiscard]] OBLONG_SIMD_INLINE Vector<Real> product(const Vector<Real>& real,
                                                        const Vector<Real>& imaginary) const {
    if constexpr (Parts == 1) return real;
    return real * alternating<Real>(1, sign_b) +
           shuffled<SwapParts>(imaginary, imaginary) * alternating(-sign_a * sign_b, sign_a);
  }

  [[nodiscard]] OBLONG_SIMD_INLINE bool is_plain(const Output<Real>& c) const {
    return c.col_stride == Parts && (Parts == 1 || (alpha.imaginary == 0 && beta.imaginary == 0));
  }

  /// For rows of `Across` vectors, if is_plain. Without masks, the last must be whole.
  template <int Across, int Count>
  OBLONG_SIMD_INLINE void finish_plain(const Output<Real>& c, int last,
                                       Vector<Real> (&sums)[Count]) const {
    const auto at = [first = c.data, stride = c.row_stride](int i) {
      return first + i / Across * stride + i % Across * lanes<Real>;
    };
    const auto is_cut = [](int i) { return has_masks && i % Across == Across - 1; };
    OBLONG_SIMD_UNROLL
    for (int i = 0; i < Count; ++i) sums[i] *= alpha.real;
    // All loads come first: one that overlaps a masked store would wait for it.
    if (beta.real != 0) {
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Count; ++i)
        sums[i] += beta.real * (is_cut(i) ? load_first<Padding::nans>(at(i), last) : load(at(i)));
    }
    OBLONG_SIMD_UNROLL
    for (int i = 0; i < Count; ++i)
      is_cut(i) ? store_first(at(i), last, sums[i]) : store(at(i), sums[i]);
  }

  /// Each row of sums starts a vector.
  __attribute__((noinline)) void finish(Output<Real> c, int rows, int cols,
                                        const Vector<Real>* sums) const {
    constexpr int side = lanes<Real> / Parts;
    // A store to C could change the original, for all that the compiler knows.
    const Epilogue copy = *this;
    for (int row = 0; row < rows; ++row) {
      Real* to = c.data + row * c.row_stride;
      int left = cols;
      if (c.col_stride != Parts) {
        for (; left > 0; left -= side, to += side * c.col_stride)
          copy.finish_scattered(to, c.col_stride, at_most(left, side), sums++);
        continue;
      }
      for (; left >= side; left -= side, to += lanes<Real>)
        store(to, copy.result(*sums++, [to] { return load(to); }));
      if (left > 0) {
        const int count = left * Parts;
        store_first(to, count, copy.result(first_of(sums++, count), [=] {
          return load_first<Padding::nans>(to, count);
        }));
      }
    }
  }

 private:
  /// The lanes beyond them may never have been written.
  OBLONG_SIMD_INLINE static Vector<Real> first_of(const Vector<Real>* sums, int count) {
    if (count == lanes<Real>) return *sums;
    return load_first<Padding::nans>(reinterpret_cast<const Real*>(sums), count);
  }

  template <class Old>
  [[nodiscard]] OBLONG_SIMD_INLINE Vector<Real> result(const Vector<Real>& sums,
                                                       const Old& old) const {
    const bool reads_c = beta.real != 0 || (Parts == 2 && beta.imaginary != 0);
    return reads_c ? times(alpha, sums) + times(beta, old()) : times(alpha, sums);
  }

  OBLONG_SIMD_INLINE void finish_scattered(Real* c, Index stride, int count,
                                           const Vector<Real>* sums) const {
    Real values[lanes<Real>];
    store(values, result(first_of(sums, count * Parts), [&] {
            store(values, padding<Padding::nans, Real>());
            copy_elements<Parts>(c, stride, values, Parts, count);
            return load(values);
          }));
    copy_elements<Parts>(values, Parts, c, stride, count);
  }

  OBLONG_SIMD_INLINE static Vector<Real> times(const Factor<Real>& factor, const Vector<Real>& x) {
    if (Parts == 1 || factor.imaginary == 0) return factor.real * x;
    return factor.real * x +
           alternating(-factor.imaginary, factor.imaginary) * shuffled<SwapParts>(x, x);
  }
};

}  // namespace oblong::detail::OBLONG_SIMD
