// The 16-bit kernel. A team takes every league_size-th work tile. One warpgroup fills a ring of
// stages, and two each sum 64 rows. Two teams whose tiles lie one above the other form a pair where
// they can, and share the copies of B.
#pragma once

#include "arch/wgmma_shared.hpp"
#include "kernels/half/boxes.hpp"
#include "kernels/half/epilogue.hpp"

namespace oblong::detail {

template <class Half, int Width>
class MultiplyHalves {
  static constexpr int a_boxes = half_tile_rows / half_box, b_boxes = Width / half_box;
  static constexpr int stage_bytes = (a_boxes + b_boxes) * TensorMap::box_bytes;
  static constexpr int stages = half_ring_bytes / stage_bytes;
  using Sums = float[Width / 2];

 public:
  struct alignas(1024) SharedStorage {
    char ring[stages][stage_bytes];
    char staging[8][half_staging_bytes];
    PhaseBarrier full[stages], empty[stages];
  };
  static constexpr Resources resources = half_resources;
  static constexpr int threads = resources.threads;

  MultiplyHalves(const Problem<float>& p, const Decomposition& plan, bool half_c)
      : a_(p.a, p.shape.m, p.shape),
        b_(p.b, p.shape.n, p.shape),
        problem_(p),
        order_(TileGrid(p.shape, plan.block), plan.block.swizzle),
        jobs_(static_cast<int>(TileGrid(p.shape, plan.block).count * plan.slices)),
        slices_(plan.slices),
        slice_k_(plan.slice_k),
        // The tensor cores truncate their sums, which over more terms would break the promise on
        // long ones. A C of 16 bits hides more.
        terms_between_carries_(half_c ? 8192 : 1024),
        half_c_(half_c),
        // Teams 2 i and 2 i + 1 then always have the same column of tiles.
        pairs_(b_.by_engine() && TileGrid(p.shape, plan.block).down % 2 == 0 &&
               plan.block.swizzle % 2 == 0) {}

  [[nodiscard]] bool wants_pairs() const { return pairs_; }

  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    SharedStorage& smem = uniform_shared_storage<SharedStorage>(team);
    const int thread = team.team_rank();
    const int warp = warp_of(thread);
    const bool threads_copy = !a_.by_engine() || !b_.by_engine();
    if (thread < stages) {
      smem.full[thread].init(threads_copy ? 1 + warpgroup_size : 1);
      smem.empty[thread].init(8 * cluster_size());
    }
    cluster_barrier();
    if (warp < 4) {
      shrink_registers<40>();
      if (thread == 0 || threads_copy) produce(smem, team, threads_copy);
    } else {
      grow_registers<232>();
      consume(smem, team, warp - 4, lane_of(thread));
    }
  }

 private:
  struct Job {
    int row, col, first_k, terms;
    /// Of the batch, and of C or its partial sums.
    int matrix, output;
  };

  [[nodiscard]] OBLONG_DEVICE Job job_of(int number) const {
    const TileIndex tile = order_.index_of(number);
    const auto output = static_cast<int>(tile.matrix);
    const int first_k = output % slices_ * slice_k_;
    // A last pass may leave a slice no terms. It then sums a stage of zeros.
    const int terms = greater(lesser(slice_k_, static_cast<int>(problem_.shape.k) - first_k), 1);
    return {static_cast<int>(tile.row_block) * half_tile_rows,
            static_cast<int>(tile.col_block) * Width,
            first_k,
            terms,
            output / slices_,
            output};
  }

  OBLONG_DEVICE void produce(SharedStorage& smem, const CudaTeam& team, bool threads_copy) const {
    const int thread = team.team_rank();
    PipelineState<stages> at;
    OBLONG_NO_UNROLL
    for (int number = team.league_rank(); number < jobs_; number += team.league_size()) {
      const Job job = job_of(number);
      const int of_a = a_.count_from(job.row, a_boxes);
      const int of_b = b_.count_from(job.col, b_boxes);
      OBLONG_NO_UNROLL
      for (int k = job.first_k; k < job.first_k + job.terms; k += half_box, at.advance()) {
        const BoxPlace in_a{job.row, k, job.matrix};
        const BoxPlace in_b{job.col, k, job.matrix};
        const std::uint32_t a = shared_address(smem.ring[at.stage]);
        const std::uint32_t b = a + a_boxes * TensorMap::box_bytes;
        PhaseBarrier& full = smem.full[at.stage];
        smem.empty[at.stage].wait(at.parity ^ 1);
        if (thread == 0) {
          const int asked_a = a_.by_engine() ? of_a : 0;
          const int asked_b = b_.by_engine() ? of_b : 0;
          full.arrive_and_expect((asked_a + asked_b) * TensorMap::box_bytes);
          OBLONG_NO_UNROLL
          for (int box = 0; box < asked_a; ++box) a_.start_copy(a, box, in_a, full, false);
          OBLONG_NO_UNROLL
          for (int box = number & (cluster_size() - 1); box < asked_b; box += cluster_size())
            b_.start_copy(b, box, in_b, full, cluster_size() == 2);
        }
        if (!threads_copy) continue;
        if (!a_.by_engine()) a_.copy(a, of_a, in_a, thread);
        if (!b_.by_engine()) b_.copy(b, of_b, in_b, thread);
        show_to_tensor_cores();
        full.arrive();
      }
    }
    // The team must outlive its partner's arrivals.
    for (int i = 0; i < stages; ++i, at.advance()) smem.empty[at.stage].wait(at.parity ^ 1);
  }

  OBLONG_DEVICE void consume(SharedStorage& smem, const CudaTeam& team, int warp, int lane) const {
    PipelineState<stages> at;
    Sums sums;
    OBLONG_NO_UNROLL
    for (int number = team.league_rank(); number < jobs_; number += team.league_size()) {
      const int terms = uniform(job_of(number).terms);
      Bf16Pair carried[Width / 4] = {};
      OBLONG_NO_UNROLL
      for (int done = 0;;) {
        // The warpgroups carry in turn, while the other keeps the tensor cores busy.
        const bool staggers = done == 0 && warp >= 4 && terms > terms_between_carries_;
        const int count = lesser(terms - done, terms_between_carries_ / (staggers ? 2 : 1));
        const Run run{smem, at, warp, lane, count, done};
        if (a_.along_k()) {
          b_.along_k() ? add<true, true>(sums, run) : add<true, false>(sums, run);
        } else {
          b_.along_k() ? add<false, true>(sums, run) : add<false, false>(sums, run);
        }
        if (terms <= terms_between_carries_) break;
        add_carried(sums, carried);
        done += count;
        if (done == terms) break;
        carry(sums, carried);
      }
      const Job job = job_of(afresh(number));
      const Output<float>& c = problem_.c;
      const int row = job.row + 16 * warp;
      const int rows = static_cast<int>(problem_.shape.m) - row;
      if (rows <= 0) continue;
      HalfEpilogue<Half>(problem_, half_c_,
                         job.output * c.batch_stride + row * c.row_stride + job.col * c.col_stride,
                         rows, shared_address(smem.staging[warp]), lane)
          .finish(sums, static_cast<int>(problem_.shape.n) - job.col);
    }
  }

  /// So many terms, after those that are `done`.
  struct Run {
    SharedStorage& smem;
    PipelineState<stages>& at;
    int warp, lane, terms, done;
  };

  template <bool AAlongK, bool BAlongK>
  OBLONG_DEVICE static void add(Sums& sums, const Run& run) {
    SharedStorage& smem = run.smem;
    PipelineState<stages>& at = run.at;
    int previous = 0;
    int first = 0;
    OBLONG_NO_UNROLL
    do {
      const std::uint32_t stage = shared_address(smem.ring[at.stage]);
      const std::uint32_t a = stage + run.warp / 4 * TensorMap::box_bytes;
      const std::uint32_t b = stage + a_boxes * TensorMap::box_bytes;
      smem.full[at.stage].wait(at.parity);
      wgmma_begin();
      OBLONG_UNROLL
      for (int k = 0; k < half_box; k += 16) {
        wgmma_on_boxes<is_bf16, AAlongK, BAlongK>(sums, box_descriptor<AAlongK>(a, k),
                                                  box_descriptor<BAlongK>(b, k),
                                                  run.done | first | k);
      }
      wgmma_commit();
      wgmma_wait<1>();
      if (first > 0) smem.empty[previous].arrive_in_cluster(run.lane, cluster_size());
      previous = at.stage;
      at.advance();
      first += half_box;
    } while (first < run.terms);
    wgmma_finish(sums);
    smem.empty[previous].arrive_in_cluster(run.lane, cluster_size());
  }

  /// Moves the leading eight bits of each finite sum aside, exactly. There are no registers for a
  /// second set of floats.
  OBLONG_DEVICE static void carry(Sums& sums, Bf16Pair (&carried)[Width / 4]) {
    const auto if_finite = [](float x) { return fabsf(x) < HUGE_VALF ? x : 0; };
    OBLONG_UNROLL
    for (int i = 0; i < Width / 4; ++i) {
      carried[i] = truncate_to_bf16(if_finite(sums[2 * i]), if_finite(sums[2 * i + 1]));
      sums[2 * i] -= first_of(carried[i]);
      sums[2 * i + 1] -= second_of(carried[i]);
    }
  }

  OBLONG_DEVICE static void add_carried(Sums& sums, const Bf16Pair (&carried)[Width / 4]) {
    OBLONG_UNROLL
    for (int i = 0; i < Width / 4; ++i) {
      sums[2 * i] += first_of(carried[i]);
      sums[2 * i + 1] += second_of(carried[i]);
    }
  }

  static constexpr bool is_bf16 = element_kind<Half>() == ScalarKind::bfloat16;

  Boxes a_, b_;
  Problem<float> problem_;
  TileOrder order_;
  int jobs_, slices_, slice_k_, terms_between_carries_;
  bool half_c_, pairs_;
};

template <class Half, int Width>
inline constexpr bool can_pair_teams<MultiplyHalves<Half, Width>> = true;
template <class Half, int Width>
inline constexpr bool has_tensor_maps<MultiplyHalves<Half, Width>> = true;

}  // namespace oblong::detail
