// Copies a narrow input into the scalar of the sums, the way round that it lies.
#pragma once

#include "kernels/simd/lookahead.hpp"
#include "kernels/simd/packing.hpp"
#include "problem/formats.hpp"

namespace oblong::detail::OBLONG_SIMD {

/// As in Format, and whether the build has it.
template <class Real, int Parts>
using NarrowReal = std::conditional_t<Parts == 1, float, Real>;
template <class Real, int Parts>
inline constexpr bool takes_narrow = compiles_narrow&& Parts * sizeof(Real) > sizeof(float);

/// Of an input that holds `Stored`.
template <class Stored, class Real>
OBLONG_SIMD_INLINE Patch<Stored> patch_of(const Input<Real>& x, int line, int lines, int k,
                                          int depth) {
  return {reinterpret_cast<const Stored*>(x.data) + line * x.line_stride + k * x.k_stride, lines,
          depth, x.line_stride, x.k_stride};
}

/// Meanwhile it asks the cache for the line that starts so many elements `ahead`.
template <int Parts, class Real, class Stored>
OBLONG_SIMD_INLINE void widen_line(const Stored* from, Index stride, Real* to, int count,
                                   Index ahead) {
  int done = 0;
  for (; stride == 1 && done + lanes<Real> <= count; done += lanes<Real>) {
    prefetch_near(from + done, ahead * Index{sizeof(Stored)});
    const Vector<Real> values = load_widened<Real>(from + done);
    if constexpr (Parts == 1) {
      store(to + done, values);
    } else {
      store(to + 2 * done, shuffled<Zip<1, 0>>(values, Vector<Real>{}));
      store(to + 2 * done + lanes<Real>, shuffled<Zip<1, 1>>(values, Vector<Real>{}));
    }
  }
  _Pragma("GCC unroll 1") for (; done < count; ++done) {
    conceal(from);  // or the compiler would make vector code of these few too
    to[Index{done} * Parts] = from[done * stride];
    if constexpr (Parts == 2) to[2 * done + 1] = 0;
  }
}

/// The copy is dense, or runs along k with a `pitch`.
template <int Parts, class Real, class Stored>
__attribute__((noinline)) Lines<Real> widen(const Patch<Stored>& x, Real* to, Index pitch = 0) {
  const bool along_k = pitch > 0 || x.lines == 1 || (x.length > 1 && x.stride < x.line_stride);
  const int count = along_k ? x.lines : x.length;
  const int length = along_k ? x.length : x.lines;
  const Index apart = along_k ? x.line_stride : x.stride;
  const Index stride = along_k ? x.stride : x.line_stride;
  if (pitch == 0) pitch = Index{length} * Parts;
  const bool joined = pitch == Index{length} * Parts && apart == length * stride;
  for (int i = 0; i < (joined ? 1 : count); ++i) {
    // A line is too short for the processor's own prefetcher. After the last comes more of the
    // first.
    const Index ahead = joined ? 512 : i + 1 < count ? apart : length - i * apart;
    widen_line<Parts>(x.data + i * apart, stride, to + i * pitch, joined ? count * length : length,
                      ahead);
  }
  return along_k ? Lines<Real>{to, pitch, Parts} : Lines<Real>{to, Parts, pitch};
}

}  // namespace oblong::detail::OBLONG_SIMD
