// float products on the BF16 tensor cores. Of the nine products of pieces, six carry all that a
// float sum keeps.
#pragma once

#include "tile/stage.hpp"

namespace oblong::detail {

/// The tensor cores round each sum toward zero, so these go in first, while the sum is small.
/// Without `keep`, the sums start from zero.
template <int N>
OBLONG_DEVICE void add_small_terms(float (&sums)[N / 2], const Pieces& a, const Stage<N>& b,
                                   bool keep) {
  wgmma(sums, a.pairs[low], b[high], keep);
  wgmma(sums, a.pairs[high], b[low], 1);
  wgmma(sums, a.pairs[middle], b[middle], 1);
  wgmma(sums, a.pairs[middle], b[high], 1);
  wgmma(sums, a.pairs[high], b[middle], 1);
}

template <int N>
OBLONG_DEVICE void add_large_term(float (&sums)[N / 2], const Pieces& a, const Stage<N>& b) {
  wgmma(sums, a.pairs[high], b[high], 1);
}

/// Sets `sums` to a warpgroup's 64 rows of A times a panel that holds all of k.
template <int N, int Stages>
OBLONG_DEVICE void multiply_panel(float (&sums)[N / 2], const Pieces (&a)[Stages],
                                  const Stage<N> (&b)[Stages]) {
  wgmma_begin();
  OBLONG_UNROLL
  for (int i = 0; i < Stages; ++i) add_small_terms(sums, a[i], b[i], i > 0);
  OBLONG_UNROLL
  for (int i = 0; i < Stages; ++i) add_large_term(sums, a[i], b[i]);
  wgmma_commit();
  wgmma_finish(sums);
}

}  // namespace oblong::detail
