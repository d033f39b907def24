// A batch whose index is the fastest in all three operands: a vector holds one element of
// neighbouring matrices.
#pragma once

#include "kernels/simd/epilogue.hpp"

namespace oblong::detail::OBLONG_SIMD {

template <int Part>
struct RepeatPart {
  static constexpr int source(int lane, int /*lanes*/) { return lane / 2 * 2 + Part; }
};

/// Takes as many matrices as fill whole vectors, and returns their number.
template <class Real, int Parts>
int multiply_interleaved(const SimdWorkTile<Real>& given) {
  // A store to C could change the original, for all that the compiler knows.
  const SimdWorkTile<Real> work = given;
  const Epilogue<Real, Parts> epilogue(work, work.beta);
  const int reals = work.matrices * Parts / lanes<Real> * lanes<Real>;
  // Each element is a stream of its own, which must be read in runs of some length.
  constexpr int run = 512 / sizeof(Real);
  for (int first = 0; first < reals; first += run) {
    for (int i = 0; i < work.rows * work.cols; ++i) {
      const Real* row = work.a.data + i / work.cols * work.a.line_stride;
      const Real* col = work.b.data + i % work.cols * work.b.line_stride;
      Real* c = work.c.data + i / work.cols * work.c.row_stride + i % work.cols * work.c.col_stride;
      for (int at = first; at < at_most(first + run, reals); at += lanes<Real>) {
        Vector<Real> real{};
        Vector<Real> imaginary{};
        for (Index k = 0; k < work.k; ++k) {
          const Vector<Real> x = load(row + k * work.a.k_stride + at);
          const Vector<Real> y = load(col + k * work.b.k_stride + at);
          real += (Parts == 1 ? x : shuffled<RepeatPart<0>>(x, x)) * y;
          if constexpr (Parts == 2) imaginary += shuffled<RepeatPart<1>>(x, x) * y;
        }
        Vector<Real> sum[] = {epilogue.product(real, imaginary)};
        epilogue.template finish_pieces<OnePiece<Real>, 1>(c + at, 0, 0, sum);
      }
    }
  }
  return reals / Parts;
}

}  // namespace oblong::detail::OBLONG_SIMD
