// One warp's rows of a tile, as three products of pieces. A warpgroup's four warps call together.
#pragma once

#include "arch/reads.hpp"
#include "kernels/scaled_fp16/pipeline.hpp"

namespace oblong::detail {

template <class Scalar, bool Packed>
class Fp16MainLoop {
  using Pipeline = Fp16Pipeline<Scalar, Packed>;
  static constexpr int sides = Pipeline::sides;

 public:
  /// The lines of A that a lane holds.
  static constexpr int lines = 2 / reals_in<Scalar>;
  struct Sums {
    /// In the units of B's columns.
    float of_side[sides][fp16_block / 2] = {};
    /// For the guard: the maxima of each line's chunks, added up.
    float maxima[lines] = {};
  };

  /// `line` is the lane's first.
  OBLONG_DEVICE Fp16MainLoop(Pipeline& pipeline, const Fp16Job<Scalar>& job, int line, int lane)
      : pipeline_(pipeline),
        complex_rows_(job.scheduler.problem()),
        along_k_(job.a_way.along_k),
        offset_(settled(Pipeline::RawA::fragment_offset(along_k_, line, lane))),
        turns_(first_turn_barrier, uniform(line / (4 * fragment_rows<Scalar>))) {
    if constexpr (sides > 1) turns_.start();
  }

  OBLONG_DEVICE void multiply(int k, Sums& sums) {
    along_k_ ? multiply<true>(k, sums) : multiply<false>(k, sums);
  }

 private:
  /// A lane's part of a chunk of A, before it is split.
  struct FloatsA {
    float values[lines][8];
    float units[lines];
  };

  template <bool AlongK>
  OBLONG_DEVICE void multiply(int k, Sums& sums) {
    wait_for_stage();
    PiecesA a = split(read<AlongK>(sums));
    float products[fp16_block / 2] = {};
    OBLONG_NO_UNROLL
    for (int left = uniform((k - 1) / Pipeline::RawA::depth); left > 0; --left) {
      // With two sides, reading between them evens out the gaps that the other warpgroup must fill.
      FloatsA next;
      add_chunk(sums, products, a, [&] {
        wait_for_stage();
        if constexpr (sides > 1) next = read<AlongK>(sums);
      });
      if constexpr (sides == 1) next = read<AlongK>(sums);
      a = split(next);
    }
    add_chunk(sums, products, a, [] {});
  }

  OBLONG_DEVICE void wait_for_stage() { pipeline_.full[state_.stage].wait(state_.parity); }

  template <bool AlongK>
  OBLONG_DEVICE FloatsA read(Sums& sums) const {
    FloatsA a;
    pipeline_.ring[state_.stage].a.template read_fragment<AlongK>(offset_, a.values);
    OBLONG_UNROLL
    for (int line = 0; line < lines; ++line) {
      const float most = max_of_four_lanes(largest_magnitude(a.values[line]));
      sums.maxima[line] += most;
      a.units[line] = unit_for<14>(most);
      if constexpr (sides > 1) settle(a.units[line]);
    }
    return a;
  }

  OBLONG_DEVICE PiecesA split(const FloatsA& floats) const {
    PiecesA a;
    OBLONG_UNROLL
    for (int line = 0; line < lines; ++line)
      a.set_row(line, floats.values[line], floats.units[line]);
    if constexpr (is_complex<Scalar>) a.expand(complex_rows_);
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) settle(a.pairs[i / 2][i % 2]);
    return a;
  }

  // `meanwhile` runs while the tensor cores work on the first side.
  template <class Meanwhile>
  OBLONG_DEVICE void add_chunk(Sums& sums, float (&products)[fp16_block / 2], const PiecesA& a,
                               const Meanwhile& meanwhile) {
    const int stage = state_.stage;
    state_.advance();
    OBLONG_UNROLL
    for (int side = 0; side < sides; ++side) {
      // Otherwise the two warpgroups can fall into step, and leave the tensor cores idle together.
      if constexpr (sides > 1) turns_.take();
      start_products(products, a, shared_address(pipeline_.ring[stage].b), side);
      if constexpr (sides > 1) turns_.pass();
      if (side == 0) meanwhile();
      wgmma_finish(products);
      if (side == sides - 1) {
        sync_warp();  // one lane arrives for the reads of all
        pipeline_.empty[stage].arrive_as_warp();
      }
      // Rounding to nearest after each chunk keeps the tensor cores' bias from piling up.
      OBLONG_UNROLL
      for (int i = 0; i < fp16_block / 2; ++i)
        sums.of_side[side][i] = fmaf(products[i], a.units[i / 2 % 2], sums.of_side[side][i]);
    }
  }

  // The tensor cores round toward zero, so the small terms go in while the sum is still small.
  OBLONG_DEVICE static void start_products(float (&products)[fp16_block / 2], const PiecesA& a,
                                           std::uint32_t b, int side) {
    const auto add = [&](Piece of_a, Piece of_b, int step, bool keep) {
      const std::uint32_t offset = side * sizeof(PiecesB) + PiecesB::offset_of(of_b, step);
      wgmma_fp16(products, a.pairs[of_a][step], wgmma_descriptor<fp16_block>(b, offset), keep);
    };
    wgmma_begin();
    OBLONG_UNROLL
    for (int step = 0; step < 2; ++step) {
      add(low_piece, high_piece, step, step > 0);
      add(high_piece, low_piece, step, true);
    }
    OBLONG_UNROLL
    for (int step = 0; step < 2; ++step) add(high_piece, high_piece, step, true);
    wgmma_commit();
  }

  Pipeline& pipeline_;
  ComplexRows complex_rows_;
  bool along_k_;
  int offset_;
  Turns turns_;
  typename Pipeline::State state_;
};

}  // namespace oblong::detail
