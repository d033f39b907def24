// float products on Hopper's BF16 tensor cores. Of the nine products of components, six carry all
// that a float sum keeps.
#pragma once

#include "arch/hopper.hpp"
#include "kernels/split_float/stage.hpp"

namespace oblong::detail {

template <int N>
OBLONG_DEVICE std::uint64_t descriptor_of(const Stage<N>& stage, Component component) {
  return wgmma_descriptor<N>(stage.address(), Stage<N>::offset_of(component));
}

/// The tensor cores round each sum toward zero, so these go in first, while the sum is small.
/// Without `keep`, the sums start from zero.
template <int N>
OBLONG_DEVICE void add_small_terms(float (&sums)[N / 2], const Components& a, const Stage<N>& b,
                                   bool keep) {
  wgmma(sums, a.pairs[low], descriptor_of(b, high), keep);
  wgmma(sums, a.pairs[high], descriptor_of(b, low), 1);
  wgmma(sums, a.pairs[middle], descriptor_of(b, middle), 1);
  wgmma(sums, a.pairs[middle], descriptor_of(b, high), 1);
  wgmma(sums, a.pairs[high], descriptor_of(b, middle), 1);
}

template <int N>
OBLONG_DEVICE void add_large_term(float (&sums)[N / 2], const Components& a, const Stage<N>& b) {
  wgmma(sums, a.pairs[high], descriptor_of(b, high), 1);
}

/// The main loop of SmallKBf16.
struct WgmmaPanel {
  OBLONG_DEVICE static void finish_staging() { show_to_tensor_cores(); }

  template <int N, int Stages>
  OBLONG_DEVICE static void multiply(float (&sums)[N / 2], const Components (&a)[Stages],
                                     const Stage<N> (&b)[Stages], int /*lane*/) {
    wgmma_begin();
    OBLONG_UNROLL
    for (int i = 0; i < Stages; ++i) add_small_terms(sums, a[i], b[i], i > 0);
    OBLONG_UNROLL
    for (int i = 0; i < Stages; ++i) add_large_term(sums, a[i], b[i]);
    wgmma_commit();
    wgmma_finish(sums);
  }
};

}  // namespace oblong::detail
