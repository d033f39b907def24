// The fused panel kernel's arithmetic in plain multiply-adds, for any GPU.
#pragma once

#include "kernels/fused/tile.hpp"

namespace oblong::detail {

template <class Element>
struct FmaTiles {
  using Real = Element;
  using Sum = Real;

  KOKKOS_FORCEINLINE_FUNCTION static void multiply(WarpTile<Sum>& tile, const SharedLines<Real>& a,
                                                   const SharedLines<Real>& b, int depth,
                                                   int lane) {
    b.count > 8 ? multiply<2>(tile, a, b, depth, lane) : multiply<1>(tile, a, b, depth, lane);
  }

  /// By substitution, a row for each thread and four columns at a time.
  template <int Threads>
  KOKKOS_FORCEINLINE_FUNCTION static void solve(const PanelSolve<Real, Sum>& job, int rank) {
    constexpr int group = 4;
    for (int row = rank; row < job.x.count; row += Threads) {
      for (int first = 0; first < job.s; first += group) {
        const auto minus_r = [&](int k, int i) { return job.minus_r(place_of(first) + 2 * i, k); };
        Sum sums[group];
        OBLONG_UNROLL
        for (int i = 0; i < group; ++i) sums[i] = first + i < job.s ? job.y(row, first + i) : 0;
        for (int k = 0; k < first; ++k) {
          const Sum known = job.x(row, k);
          OBLONG_UNROLL
          for (int i = 0; i < group; ++i) sums[i] += known * minus_r(k, i);
        }
        OBLONG_UNROLL
        for (int i = 0; i < group; ++i) {
          OBLONG_UNROLL
          for (int k = 0; k < i; ++k) sums[i] += sums[k] * minus_r(first + k, i);
          sums[i] *= job.inverse(place_of(first + i) % 8, first + i);
          if (first + i < job.s) job.x(row, first + i) = sums[i];
        }
      }
    }
  }

 private:
  template <int Halves>
  KOKKOS_FORCEINLINE_FUNCTION static void multiply(WarpTile<Sum>& tile, const SharedLines<Real>& a,
                                                   const SharedLines<Real>& b, int depth,
                                                   int lane) {
    const Real* rows[2] = {a.start(lane / 4), a.start(lane / 4 + 8)};
    const Real* cols[2 * Halves];
    OBLONG_UNROLL
    for (int i = 0; i < 2 * Halves; ++i) cols[i] = b.start(i / 2 * 8 + lane % 4 * 2 + i % 2);
    const auto add = [&](int in_a, int in_b) {
      OBLONG_UNROLL
      for (int i = 0; i < 4 * Halves; ++i)
        tile.sums[i / 4][i % 4] += rows[i / 2 % 2][in_a] * cols[i / 4 * 2 + i % 2][in_b];
    };
    for (int pair = 0; pair < depth / 2; ++pair) {
      add(pair * a.k.pair, pair * b.k.pair);
      add(pair * a.k.pair + a.k.odd, pair * b.k.pair + b.k.odd);
    }
    if (depth % 2 == 1) add(depth / 2 * a.k.pair, depth / 2 * b.k.pair);
  }
};

}  // namespace oblong::detail
