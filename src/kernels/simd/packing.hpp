// Copies between operands of any strides and the packed forms that a CPU's microkernels read.
#pragma once

#include "kernels/simd/micro_tiles.hpp"

namespace oblong::detail::OBLONG_SIMD {

template <int Parts, class Real>
OBLONG_SIMD_INLINE void copy_elements(const Real* from, Index from_stride, Real* to,
                                      Index to_stride, int count) {
  for (int i = 0; i < count; ++i)
    std::memcpy(to + i * to_stride, from + i * from_stride, Parts * sizeof(Real));
}

/// May write zeros up to the end of a vector.
template <int Parts, class Real>
OBLONG_SIMD_INLINE void copy_line(const Real* from, Index stride, Real* to, int count) {
  if (stride != Parts) return copy_elements<Parts>(from, stride, to, Parts, count);
  int done = 0;
  for (; done + lanes<Real> <= count * Parts; done += lanes<Real>) {
    const Real* next = from + done;
    // A call of memcpy, which the compiler would make of this loop, is slower on a short line.
    conceal(next);
    store(to + done, load(next));
  }
  if (done < count * Parts)
    store(to + done, load_first<Padding::zeros>(from + done, count * Parts - done));
}

/// Lines of an input, as a microkernel reads them.
template <class Real>
struct Lines {
  const Real* data;
  Index line_stride, k_stride;
};

/// Keeps lines that run along k from sharing a set of the cache.
template <int Parts, class Real>
constexpr int line_pitch(int depth) {
  constexpr int per_line = cache_line / sizeof(Real);
  return (groups_of(per_line, depth * Parts) | 1) * per_line;
}

/// Takes the elements of line `Line` of `Count` interleaved ones from vector `Source`, beside those
/// of the earlier vectors.
template <int Parts, int Count, int Line, int Source>
struct Gather {
  static constexpr int source(int lane, int lanes) {
    const int real = (lane / Parts * Count + Line) * Parts + lane % Parts;
    if (real / lanes == Source) return lanes + real % lanes;
    return Source == 1 && real < lanes ? real : lane;
  }
};

template <int Parts, int Line, int Source = 1, class Values, int Count>
OBLONG_SIMD_INLINE Values gathered(const Values& earlier, const Values (&all)[Count]) {
  const Values more = shuffled<Gather<Parts, Count, Line, Source>>(earlier, all[Source]);
  if constexpr (Source + 1 < Count) {
    return gathered<Parts, Line, Source + 1>(more, all);
  } else {
    return more;
  }
}

/// Of a few lines that are interleaved without a gap. Returns the values of k that it has copied.
template <int Parts, class Real, int... Line>
int unzip_lines(const Real* from, int depth, Real* to, Index pitch,
                std::integer_sequence<int, Line...> /*lines*/) {
  constexpr int side = lanes<Real> / Parts;
  for (int left = depth; left >= side; left -= side) {
    const Vector<Real> all[] = {load(from + Line * lanes<Real>)...};
    (store(to + Line * pitch, gathered<Parts, Line>(all[0], all)), ...);
    from += sizeof...(Line) * lanes<Real>;
    to += lanes<Real>;
  }
  return depth / side * side;
}

template <int Parts, int Most, class Real>
int unzip(const Real* from, int lines, int depth, Real* to, Index pitch) {
  if constexpr (Most > 2) {
    if (lines < Most) return unzip<Parts, Most - 1>(from, lines, depth, to, pitch);
  }
  return lines != Most
             ? 0
             : unzip_lines<Parts>(from, depth, to, pitch, std::make_integer_sequence<int, Most>());
}

template <int Parts, class Real>
Lines<Real> pack_along_k(const Lines<Real>& x, int lines, int depth, Real* to, Index pitch) {
  const bool dense = x.line_stride == Parts && x.k_stride == Index{lines} * Parts;
  const int done = dense ? unzip<Parts, most_unzipped_lines>(x.data, lines, depth, to, pitch) : 0;
  for (int line = 0; line < lines && done < depth; ++line) {
    copy_line<Parts>(x.data + line * x.line_stride + done * x.k_stride, x.k_stride,
                     to + line * pitch + done * Parts, depth - done);
  }
  return {to, pitch, Parts};
}

/// Of A's packed rows, which keep the order that they have in memory.
template <int Parts, class Real>
inline constexpr Lines<Real> rows_along_k{nullptr, line_pitch<Parts, Real>(simd_kc), Parts};
template <int Parts, class Real>
inline constexpr Lines<Real> rows_across_k{nullptr, Parts, sizes.rows};

template <int Parts, class Real>
Lines<Real> pack_rows(const Lines<Real>& a, int rows, int depth, Real* to) {
  if (a.line_stride != Parts || rows * Parts != sizes.rows)
    return pack_along_k<Parts>(a, rows, depth, to, rows_along_k<Parts, Real>.line_stride);
  for (Index p = 0; p < depth; ++p)
    std::memcpy(to + p * sizes.rows, a.data + p * a.k_stride, sizes.rows * sizeof(Real));
  return {to, Parts, sizes.rows};
}

/// Between the rows of a panel: the packed columns of B that one microkernel reads.
template <class Real>
inline constexpr Index panel_stride = Index{simd_across} * lanes<Real>;

/// Between panels. An odd distance keeps them from sharing a set of the cache.
template <class Real>
constexpr Index panel_pitch(int depth) {
  return (depth | 1) * panel_stride<Real>;
}

/// Packs up to a vector's worth of lines along k, and as many values of k.
template <int Parts, class Real>
OBLONG_SIMD_INLINE void transpose_square(const Real* from, Index line_stride, int lines, int depth,
                                         Real* to) {
  constexpr int side = lanes<Real> / Parts;
  Vector<Real> square[side];
  OBLONG_SIMD_UNROLL
  for (int i = 0; i < side; ++i) {
    const Real* line = from + at_most(i, lines - 1) * line_stride;
    square[i] = depth == side ? load(line) : load_first<Padding::zeros>(line, depth * Parts);
  }
  if constexpr (side > 1) {
    OBLONG_SIMD_UNROLL
    for (int round = 0; round < __builtin_ctz(side); ++round) {
      Vector<Real> zipped[side];
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < side; i += 2) {
        zipped[i] = shuffled<Zip<Parts, 0>>(square[i / 2], square[(i + side) / 2]);
        zipped[i + 1] = shuffled<Zip<Parts, 1>>(square[i / 2], square[(i + side) / 2]);
      }
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < side; ++i) square[i] = zipped[i];
    }
  }
  OBLONG_SIMD_UNROLL
  for (int i = 0; i < side; ++i) {
    if (i < depth) store(to + i * panel_stride<Real>, square[i]);
  }
}

template <int Parts, class Real>
__attribute__((noinline)) void pack_vector(const Lines<Real> b, int cols, int depth, Real* to) {
  constexpr int side = lanes<Real> / Parts;
  for (int p = 0; p < depth; p += b.k_stride == Parts ? side : 1) {
    const Real* from = b.data + p * b.k_stride;
    Real* row = to + p * panel_stride<Real>;
    if (b.k_stride != Parts) {
      store(row, padding<Padding::nans, Real>());
      copy_elements<Parts>(from, b.line_stride, row, Parts, cols);
    } else if (cols == side && p + side <= depth) {
      transpose_square<Parts>(from, b.line_stride, side, side, row);
    } else {
      transpose_square<Parts>(from, b.line_stride, cols, at_most(side, depth - p), row);
    }
  }
}

/// The last vector is filled up with NaNs or with its last column.
template <int Parts, class Real>
void pack_columns(const Lines<Real>& b, int cols, int depth, Real* to) {
  constexpr int side = lanes<Real> / Parts;
  const int vectors = groups_of(side, cols);
  // Calls `use` with each vector's first column and its place.
  const auto for_each_vector = [&](const auto& use) {
    Real* panel = to;
    for (int first = 0, across = 0; first < vectors; first += across) {
      across = tile_width(vectors - first);
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < simd_across; ++i) {
        if (i < across) use((first + i) * side, panel + i * lanes<Real>);
      }
      panel += panel_pitch<Real>(depth);
    }
  };
  if (b.line_stride == Parts) {
    for (Index p = 0; p < depth; ++p) {
      const Real* row = b.data + p * b.k_stride;
      for_each_vector([&](int col, Real* place) {
        const Real* from = row + col * Parts;
        store(place + p * panel_stride<Real>,
              col + side <= cols ? load(from)
                                 : load_first<Padding::nans>(from, (cols - col) * Parts));
      });
    }
    return;
  }
  for_each_vector([&](int col, Real* place) {
    pack_vector<Parts>(Lines<Real>{b.data + col * b.line_stride, b.line_stride, b.k_stride},
                       at_most(side, cols - col), depth, place);
  });
}

}  // namespace oblong::detail::OBLONG_SIMD
