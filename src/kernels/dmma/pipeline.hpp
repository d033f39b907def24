// One tile's sum over a long k on the FP64 tensor cores. B goes through two stages in shared
// memory. A goes straight to registers, which is what lets a tile of 128 x 128 fit Kokkos's limit.
// Deeper stages for wide tiles, unrolling and prefetch instructions gain nothing.
//
// The last stage of k, the only one that can be incomplete, goes first, so the loops that follow
// check no bounds.
//
// ptxas reorders the main loop freely. The loads of A must stay at its top, with their first use
// near its end: check the SASS after any change.
#pragma once

#include "kernels/dmma/warp_mma.hpp"

namespace oblong::detail {

/// A stage holds `Depth` chunks. Its products must last as long as a load from memory does.
template <class Scalar, class A, int N, int Depth, class Copier>
class DmmaPipeline {
  static constexpr int chunk_k = dmma_chunk_k<Scalar>;
  static constexpr int stage_k = Depth * chunk_k;
  static constexpr int chunk_bytes = sizeof(SharedChunk<Scalar, N>);

 public:
  /// For the warp's rows from `row` on.
  OBLONG_DEVICE DmmaPipeline(const WorkTile<Scalar, A>& work, const DmmaLane<Scalar, A>& lane,
                             int row, const Copier& copier,
                             const SharedChunk<Scalar, N> (&stages)[2][Depth])
      : multiplier_(work, lane),
        loader_(lane.loader(work.a, row)),
        copier_(copier),
        access_(lane.access()),
        stage_(shared_address(stages[0])),
        next_stage_(shared_address(stages[1])),
        left_((work.a.k - 1) / stage_k * stage_k) {
    OBLONG_UNROLL
    for (int i = 0; i < Depth; ++i) {
      a_.chunks[i] = loader_.load_until(left_ + i * chunk_k, work.a.k, access_);
      copier_.copy_until(stage_ + i * chunk_bytes, left_ + i * chunk_k, work.b.k);
    }
    fill_if(left_ > 0, next_stage_);
  }

  /// Called by the whole team.
  template <class Member>
  OBLONG_DEVICE void multiply(const Member& team, DmmaAccumulators<N>& sums) {
    wait_for_copies<Depth>();
    team.team_barrier();
    multiplier_.start(stage_);
    constexpr int unit = unit_k<Scalar>;
    if (unit > 1 && access_ == RowAccess::units) {
      multiply_and_load<RowAccess::units>(team, sums);
    } else if (!is_complex<Scalar> && access_ == RowAccess::row_pairs) {
      multiply_and_load<is_complex<Scalar> ? RowAccess::elements : RowAccess::row_pairs>(team,
                                                                                         sums);
    } else {
      multiply_and_load<RowAccess::elements>(team, sums);
    }
    multiplier_.add(sums, a_.chunks[Depth - 1], add_all_but_last(sums, a_));
  }

 private:
  struct RowStage {
    RowChunk<Scalar, A> chunks[Depth];
  };

  template <RowAccess Way, class Member>
  OBLONG_DEVICE void multiply_and_load(const Member& team, DmmaAccumulators<N>& sums) {
    OBLONG_NO_UNROLL
    for (; left_ > 0; left_ -= stage_k) {
      const RowStage at_hand = a_;
      OBLONG_UNROLL
      for (RowChunk<Scalar, A>& chunk : a_.chunks) chunk = loader_.template load_next<Way>();
      const std::uint32_t last = add_all_but_last(sums, at_hand);
      multiplier_.add_and_continue(sums, at_hand.chunks[Depth - 1], last, next_stage_, [&] {
        wait_for_copies<0>();
        // The branch in Kokkos's barrier keeps the loads of A at the top of the loop. With a bare
        // bar.sync they sink behind it, which costs a fifth of the speed.
        team.team_barrier();
        fill_if(left_ > stage_k, stage_);
      });
      const std::uint32_t refilled = stage_;
      stage_ = next_stage_;
      next_stage_ = refilled;
    }
  }

  // Returns the address of the stage's last chunk.
  OBLONG_DEVICE std::uint32_t add_all_but_last(DmmaAccumulators<N>& sums, const RowStage& a) {
    std::uint32_t chunk = stage_;
    OBLONG_UNROLL
    for (int i = 0; i + 1 < Depth; ++i, chunk += chunk_bytes) {
      multiplier_.add_and_continue(sums, a.chunks[i], chunk, chunk + chunk_bytes, [] {});
    }
    return chunk;
  }

  OBLONG_DEVICE void fill_if(bool wanted, std::uint32_t stage) {
    OBLONG_UNROLL
    for (int i = 0; i < Depth; ++i) copier_.copy_next_if(wanted, stage + i * chunk_bytes);
  }

  DmmaMultiplier<Scalar, N, typename Copier::Reader, A> multiplier_;
  RowLoader<Scalar, A> loader_;
  Copier copier_;
  RowAccess access_;
  std::uint32_t stage_, next_stage_;
  int left_;  // values of k that are yet to be loaded
  RowStage a_;
};

}  // namespace oblong::detail
