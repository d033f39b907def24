// One tile's sum over a long k on the tensor cores. A producer warpgroup splits B into a pipeline
// of stages; two consumer warpgroups split A in registers and multiply. Both sides keep their
// pipeline state from tile to tile. A ping-pong schedule of the consumers gains nothing, and having
// all warps both produce and consume is slower.
//
// k is taken in chunks of two stages. The last chunk, the only one that can cross the end of k,
// goes first, so the loops that follow check no bounds.
#pragma once

#include "kernels/split_float/stage_loaders.hpp"
#include "kernels/split_float/wgmma_products.hpp"

namespace oblong::detail {

inline constexpr int consumer_warps = 8;

struct PipelineBarriers {
  static constexpr int stages = 3;  // all that fit Kokkos's limit; six are no faster
  PhaseBarrier full[stages], empty[stages];

  /// A team barrier must follow.
  OBLONG_DEVICE void init(int thread) {
    if (thread >= stages) return;
    full[thread].init(2 * warp_size);
    empty[thread].init(consumer_warps);
  }
};

using PipelineStages = Stage<stage_columns>[PipelineBarriers::stages];

/// Of each chunk, warps 0 and 1 fill the first stage and warps 2 and 3 the second.
///
/// These warps set the pace, and the next loads must be issued during the split: check the SASS
/// after any change to the loop.
class Producer {
 public:
  OBLONG_DEVICE Producer(PipelineStages& stages, PipelineBarriers& barriers, int warp, int lane)
      : stages_(stages), barriers_(barriers), warp_(warp), lane_(lane), state_{warp / 2} {}

  /// Stages a tile of B. `tiny` says whether this warp saw a tiny value, before its last stage is
  /// committed.
  template <class StageLoader, class Scalar>
  OBLONG_DEVICE void fill(const InputTile<Scalar>& b, bool& tiny) {
    const InputTile<Scalar> mine = b.from_k(warp_ / 2 * fragment_size / reals_in<Scalar>);
    const int last = last_chunk_start(as_floats(b).k);
    StageLoader b_loader(mine, warp_ % 2, lane_);
    b_loader.load_until(last, as_floats(mine).k);
    TinyWatch watch;
    StageFragments b_fragments;
    OBLONG_NO_UNROLL
    for (int left = uniform(last); left > 0; left -= chunk_k) {
      b_loader.split(b_fragments, watch);
      b_loader.load_next();
      commit(b_loader, b_fragments);
    }
    b_loader.split(b_fragments, watch);
    const bool saw_tiny = any_in_warp(watch.saw_tiny());
    if (lane_ == 0) tiny = saw_tiny;
    commit(b_loader, b_fragments);
  }

 private:
  template <class StageLoader>
  OBLONG_DEVICE void commit(const StageLoader& b_loader, StageFragments& b_fragments) {
    finish_splitting(b_fragments);
    barriers_.empty[state_.stage].wait(state_.parity ^ 1);
    b_loader.store(b_fragments, stages_[state_.stage]);
    show_to_tensor_cores();
    barriers_.full[state_.stage].arrive();
    state_.advance();
    state_.advance();
  }

  PipelineStages& stages_;
  PipelineBarriers& barriers_;
  int warp_, lane_;
  PipelineState<PipelineBarriers::stages> state_;
};

/// Sums one warp's rows of a tile, from `row` on. A warpgroup's four warps call together.
template <class Scalar>
class Consumer {
 public:
  using Accumulators = float[stage_columns / 2];

  OBLONG_DEVICE Consumer(const PipelineStages& stages, PipelineBarriers& barriers,
                         const Problem<Scalar>& problem, int row, int lane)
      : stages_(stages),
        barriers_(barriers),
        splitter_(problem),
        way_(access_to_a(problem)),
        row_(row),
        lane_(lane) {}

  [[nodiscard]] OBLONG_DEVICE bool pairs_rows() const { return way_ == Access::row_pairs; }

  /// Starts the first loads of a tile. Other work can then hide their latency.
  OBLONG_DEVICE void start(const InputTile<Scalar>& a) {
    loader_ = pairs_rows() ? FragmentLoader::of_row_pairs(a, row_, lane_)
                           : FragmentLoader::of_rows(a, row_, lane_);
    left_ = uniform(last_chunk_start(as_floats(a).k));
    loader_.template load_all<Scalar>(raw_, left_, as_floats(a).k, way_);
  }

  /// Adds the product of the tile that was started.
  OBLONG_DEVICE void multiply(Accumulators& sums, TinyWatch& watch) {
    Accumulators chunk_sums = {};
    if (way_ == Access::vector) {
      multiply_and_load<Access::vector>(sums, chunk_sums, watch);
    } else if (!is_complex<Scalar> && way_ == Access::contiguous) {
      multiply_and_load<Access::contiguous>(sums, chunk_sums, watch);
    } else if (!is_complex<Scalar> && pairs_rows()) {
      // This loop wants its values in other registers than the others do, which must not pay for
      // it.
      move_raw();
      multiply_and_load<Access::row_pairs>(sums, chunk_sums, watch);
      move_raw();
    } else {
      multiply_and_load<strided_access<Scalar>>(sums, chunk_sums, watch);
    }
    const Components a[2] = {splitter_.split(raw_[0], watch), splitter_.split(raw_[1], watch)};
    add_chunk(sums, chunk_sums, a);
  }

 private:
  OBLONG_DEVICE void move_raw() {
    OBLONG_UNROLL
    for (int i = 0; i < 16; ++i) move_register(raw_[i / 8].lines[i / 4 % 2].at[i % 4]);
  }

  template <Access Way>
  OBLONG_DEVICE void multiply_and_load(Accumulators& sums, Accumulators& chunk_sums,
                                       TinyWatch& watch) {
    OBLONG_NO_UNROLL
    for (; left_ > 0; left_ -= chunk_k) {
      Components a[2];
      OBLONG_UNROLL
      for (int half = 0; half < 2; ++half) {
        a[half] = splitter_.split(raw_[half], watch);
        raw_[half] = loader_.load<Way>(half * fragment_size);
      }
      loader_.skip(chunk_k, Way);
      add_chunk(sums, chunk_sums, a);
    }
  }

  OBLONG_DEVICE void add_chunk(Accumulators& sums, Accumulators& chunk_sums,
                               const Components (&a)[2]) {
    int used[2];
    OBLONG_UNROLL
    for (int half = 0; half < 2; ++half) {
      used[half] = state_.stage;
      barriers_.full[state_.stage].wait(state_.parity);
      wgmma_begin();
      add_small_terms(chunk_sums, a[half], stages_[state_.stage], half > 0);
      add_large_term(chunk_sums, a[half], stages_[state_.stage]);
      wgmma_commit();
      state_.advance();
    }
    wgmma_wait<1>();
    barriers_.empty[used[0]].arrive_as_warp();
    wgmma_finish(chunk_sums);
    barriers_.empty[used[1]].arrive_as_warp();
    // Rounding to nearest after each chunk keeps the tensor cores' bias from piling up.
    OBLONG_UNROLL
    for (int i = 0; i < stage_columns / 2; ++i) sums[i] += chunk_sums[i];
  }

  const PipelineStages& stages_;
  PipelineBarriers& barriers_;
  RowSplitter<Scalar> splitter_;
  Access way_;
  int row_, lane_, left_;
  PipelineState<PipelineBarriers::stages> state_;
  FragmentLoader loader_;
  RawFragment raw_[2];
};

}  // namespace oblong::detail
