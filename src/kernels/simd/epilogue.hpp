// Turns vectors of sums into elements of C, with the arithmetic of LinearCombination.
#pragma once

#include "arch/simd_pieces.hpp"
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
  template <class Values>
  [[nodiscard]] OBLONG_SIMD_INLINE Values product(const Values& real,
                                                  const Values& imaginary) const {
    if constexpr (Parts == 1) return real;
    return real * alternating<Real, Values>(1, sign_b) +
           shuffled<SwapParts>(imaginary, imaginary) *
               alternating<Real, Values>(-sign_a * sign_b, sign_a);
  }

  /// For rows of `Across` registers. The last piece starts at `last`, and may overlap another.
  template <class Piece, int Across, int Count>
  OBLONG_SIMD_INLINE void finish_pieces(Real* c, Index row_stride, Index last,
                                        typename Piece::Values (&sums)[Count]) const {
    const auto at = [=](int i) {
      return c + i / Across * row_stride +
             (Across > 1 && i % Across == Across - 1 ? last : i % Across * lanes<Real>);
    };
    if (Parts == 2 && (alpha.imaginary != 0 || beta.imaginary != 0)) {
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Count; ++i)
        sums[i] = result(sums[i], [&] { return Piece::load(at(i), last); });
    } else {
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Count; ++i) sums[i] *= alpha.real;
      if (beta.real != 0) {
        OBLONG_SIMD_UNROLL
        for (int i = 0; i < Count; ++i) sums[i] += beta.real * Piece::load(at(i), last);
      }
    }
    OBLONG_SIMD_UNROLL
    for (int i = 0; i < Count; ++i) Piece::store(at(i), last, sums[i]);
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

  /// A row of C from one term: the complex number `a` times whole vectors of B's row.
  __attribute__((noinline)) void finish_outer_product(Real* c, int vectors, const Real* a,
                                                      const Real* b) const {
    const Epilogue copy = *this;
    const Vector<Real> real = a[0] * alternating<Real, Vector<Real>>(1, sign_b);
    const Vector<Real> imaginary = a[1] * alternating<Real, Vector<Real>>(-sign_a * sign_b, sign_a);
    const auto for_each_vector = [&](const auto& result_of) __attribute__((always_inline)) {
      for (int at = 0; at < vectors * lanes<Real>; at += lanes<Real>) {
        prefetch_near(c + at, 2048);
        const Vector<Real> column = load(b + at);
        store(c + at,
              result_of(real * column + imaginary * shuffled<SwapParts>(column, column), c + at));
      }
    };
    if (alpha.imaginary == 0 && beta.imaginary == 0 && beta.real != 0) {
      for_each_vector([&](const Vector<Real>& sums, const Real* old) {
        return copy.alpha.real * sums + copy.beta.real * load(old);
      });
    } else {
      for_each_vector([&](const Vector<Real>& sums, const Real* old) {
        return copy.result(sums, [old] { return load(old); });
      });
    }
  }

 private:
  /// The lanes beyond them may never have been written.
  OBLONG_SIMD_INLINE static Vector<Real> first_of(const Vector<Real>* sums, int count) {
    if (count == lanes<Real>) return *sums;
    return load_first<Padding::nans>(reinterpret_cast<const Real*>(sums), count);
  }

  template <class Values, class Old>
  [[nodiscard]] OBLONG_SIMD_INLINE Values result(const Values& sums, const Old& old) const {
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

  template <class Values>
  OBLONG_SIMD_INLINE static Values times(const Factor<Real>& factor, const Values& x) {
    if (Parts == 1 || factor.imaginary == 0) return factor.real * x;
    return factor.real * x + alternating<Real, Values>(-factor.imaginary, factor.imaginary) *
                                 shuffled<SwapParts>(x, x);
  }
};

}  // namespace oblong::detail::OBLONG_SIMD
