// float products on Ampere's BF16 tensor cores: the six products of components that
// wgmma_products.hpp has, by one warp, with both operands in its registers.
#pragma once

#include "kernels/common/mma_epilogue.hpp"
#include "kernels/split_float/sizes.hpp"
#include "kernels/split_float/stage_loaders.hpp"

namespace oblong::detail {

/// Adds 16 rows of A times the first `cols` columns of `Stages` stages. The tensor cores round each
/// sum toward zero, so they start from zero, take a stage's small terms first, and leave it to an
/// ordinary addition to round.
template <int Stages, int N>
OBLONG_DEVICE void add_stages(float (&sums)[N / 2], const Components* a, const Stage<N>* stages,
                              int cols, int lane) {
  // An mma.sync waits about four instructions for the last on its accumulators, so four sets must
  // alternate in the SASS. Eight are slower on an H100, and so is loading B's fragments ahead.
  constexpr int fragments = 2;
  static_assert(N % (fragments * fragment_size) == 0);
  OBLONG_UNROLL
  for (int slot = 0; slot < N; slot += fragments * fragment_size) {
    // Without a branch here, ptxas starts all columns at once and runs out of registers.
    if (slot > 0 && slot >= cols) break;
    float terms[8 * fragments] = {};
    OBLONG_UNROLL
    for (int stage = 0; stage < Stages; ++stage) {
      Components b[fragments];
      OBLONG_UNROLL
      for (int i = 0; i < fragments; ++i)
        b[i] = stages[stage].fragment(slot + i * fragment_size, lane);
      const auto add = [&](Component of_a, Component of_b) {
        OBLONG_UNROLL
        for (int i = 0; i < 2 * fragments; ++i) {
          const Bf16Pair(&pairs)[4] = b[i / 2].pairs[of_b];
          hmma(&terms[4 * i], a[stage].pairs[of_a], pairs[i % 2 * 2], pairs[i % 2 * 2 + 1]);
        }
      };
      add(high, low);
      add(middle, middle);
      add(high, middle);
      add(low, high);
      add(middle, high);
      add(high, high);
    }
    OBLONG_UNROLL
    for (int i = 0; i < 8 * fragments; ++i) sums[slot / 2 + i] += terms[i];
  }
}

/// The main loop of SmallKBf16.
struct HmmaPanel {
  OBLONG_DEVICE static void finish_staging() {}

  template <int N, int Stages>
  OBLONG_DEVICE static void multiply(float (&sums)[N / 2], const Components (&a)[Stages],
                                     const Stage<N> (&b)[Stages], int lane) {
    // One at a time: on so short a k, a second stage's rounding would double the error.
    OBLONG_UNROLL
    for (int i = 0; i < Stages; ++i) add_stages<1>(sums, &a[i], &b[i], N, lane);
  }
};

/// Adds a tile's sum over a long k. Each of a warpgroup's warps splits a quarter of B's chunk into
/// shared memory and its own rows of A, while another team on the multiprocessor multiplies.
///
/// The last chunk, the only one that can cross the end of k, goes first.
template <class StageLoader, class Scalar>
OBLONG_DEVICE void add_tile(float (&sums)[stage_columns / 2], TinyWatch& watch,
                            const Warpgroup& warpgroup, Stage<stage_columns> (&stages)[2],
                            const Problem<Scalar>& problem, const WorkTile<Scalar>& work) {
  const int warp = warp_of(warpgroup.rank());
  const int lane = lane_of(warpgroup.rank());
  const int depth = as_floats(work.a).k;
  const int last = last_chunk_start(depth);

  const InputTile<Scalar> b = work.b.from_k(warp / 2 * fragment_size / reals_in<Scalar>);
  StageLoader b_loader(b, warp % 2, lane);
  b_loader.load_until(last, as_floats(b).k);
  const RowSplitter<Scalar> splitter(problem);
  const Access way = access_along_k(problem.a);
  auto loader = FragmentLoader::of_rows(work.a, warp * fragment_rows<Scalar>, lane);
  RawFragment raw[2];
  loader.template load_all<Scalar>(raw, last, depth, way);

  OBLONG_NO_UNROLL
  for (int next = 0; next <= last; next += chunk_k) {
    warpgroup.barrier();
    StageFragments b_fragments;
    b_loader.split(b_fragments, watch);
    b_loader.store(b_fragments, stages[warp / 2]);
    // Splitting A covers the time that those stores take.
    Components a[2] = {splitter.split(raw[0], watch), splitter.split(raw[1], watch)};
    finish_splitting(a);
    if (next < last) {
      b_loader.load_next();
      loader.template load_all<Scalar>(raw, 0, chunk_k, way);
      loader.skip(chunk_k, way);
    }
    warpgroup.barrier();
    add_stages<2>(sums, a, stages, b.lines, lane);
  }
}

}  // namespace oblong::detail
