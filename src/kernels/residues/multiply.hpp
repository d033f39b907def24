// Multiplies the planes. It is persistent: a team takes every league_size-th plane of a tile. One
// thread copies chunks into a ring, and two warpgroups each sum 64 rows.
//
// The kernel is bound by power. So two teams whose tiles lie one above the other form a pair where
// they can, and share the copies of B, which saves a third of the reads from the cache.
#pragma once

#include "kernels/residues/lines.hpp"
#include "kernels/residues/moduli.hpp"

namespace oblong::detail {

/// What the kernels of one panel share.
template <class Scalar>
struct PanelPlanes {
  static constexpr int planes = residue_planes(is_complex<Scalar>);
  /// One plane of a tile, in words: by warp, group of 8 columns, and lane.
  static constexpr int tile_words = residue_tile.m * residue_tile.n / 4;

  Lines<Scalar> a, b;
  /// By tile and plane.
  std::uint32_t* c;
  TileList refused;

  [[nodiscard]] OBLONG_DEVICE bool is_refused(const TileIndex& tile) const {
    return (a.verdicts[tile.row_block] | b.verdicts[tile.col_block]) != 0;
  }
  /// A tile's `matrix` is the plane.
  [[nodiscard]] OBLONG_DEVICE std::uint32_t* of(const TileIndex& tile) const {
    return c +
           (Index{tile.row_block * b.blocks + tile.col_block} * planes + tile.matrix) * tile_words;
  }
};

template <class Scalar>
class MultiplyResidues {
  static constexpr int planes = PanelPlanes<Scalar>::planes;
  template <int Lines>
  struct Chunk {
    uint4 units[residue_tile.k / 16][Lines];
  };

 public:
  struct alignas(128) SharedStorage {
    Chunk<residue_tile.m> a[residue_stages];
    Chunk<residue_tile.n> b[residue_stages];
    PhaseBarrier full[residue_stages], empty[residue_stages];
  };
  static constexpr Resources resources = residue_resources;
  static constexpr int threads = resources.threads;

  MultiplyResidues(const PanelPlanes<Scalar>& panel, int swizzle)
      : panel_(panel),
        order_(TileGrid({panel.a.blocks, panel.b.blocks, 0, planes}, {}), swizzle),
        jobs_(panel.a.blocks * panel.b.blocks * planes) {
    for (int i = 0; i < planes; ++i)
      moduli_[i] = {moduli<is_complex<Scalar>>()[i / reals_in<Scalar>]};
  }

  [[nodiscard]] int jobs() const { return jobs_; }
  /// The swizzle is even, so teams 2 i and 2 i + 1 then always have the same column of tiles.
  [[nodiscard]] bool wants_pairs() const { return panel_.a.blocks % 2 == 0; }

  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    SharedStorage& smem = uniform_shared_storage<SharedStorage>(team);
    const int thread = team.team_rank();
    const int warp = warp_of(thread);
    if (thread < residue_stages) {
      smem.full[thread].init(2);
      smem.empty[thread].init(8 * cluster_size());
    }
    if (thread == 0 && team.league_rank() == 0) *panel_.refused.count = 0;
    cluster_barrier();
    if (warp < 4) {
      shrink_registers<40>();
      if (thread == 0) produce(smem, team);
    } else {
      grow_registers<232>();
      consume(smem, team, warp - 4, lane_of(thread));
    }
  }

 private:
  // A team keeps pace with its partner. Nothing reads the sums of a refused tile.
  [[nodiscard]] OBLONG_DEVICE bool is_skipped(const TileIndex& tile) const {
    return panel_.is_refused(tile) &&
           panel_.is_refused({0, tile.row_block ^ (cluster_size() - 1), tile.col_block});
  }

  OBLONG_DEVICE void produce(SharedStorage& smem, const CudaTeam& team) const {
    PipelineState<residue_stages> at;
    OBLONG_NO_UNROLL
    for (int number = team.league_rank(); number < jobs_; number += team.league_size()) {
      const TileIndex tile = order_.index_of(number);
      if (is_skipped(tile)) continue;
      const uint4* a = panel_.a.block_of(tile.matrix, tile.row_block);
      const uint4* b = panel_.b.block_of(tile.matrix, tile.col_block);
      // The sums are exact, so every second wave can start with the chunks that the cache still
      // holds.
      const bool backwards = number / team.league_size() % 2 == 1;
      OBLONG_NO_UNROLL
      for (int done = 0; done < panel_.a.chunks(); ++done, at.advance()) {
        const int chunk = backwards ? panel_.a.chunks() - 1 - done : done;
        smem.empty[at.stage].wait(at.parity ^ 1);
        smem.full[at.stage].arrive_after_bulk_copy(smem.a[at.stage],
                                                   a + chunk * (sizeof smem.a[0] / 16));
        const uint4* of_b = b + chunk * (sizeof smem.b[0] / 16);
        if (cluster_size() == 1) {
          smem.full[at.stage].arrive_after_bulk_copy(smem.b[at.stage], of_b);
        } else {
          smem.full[at.stage].arrive_after_paired_copy(smem.b[at.stage], of_b, number % 2);
        }
      }
    }
    // The team must outlive its partner's arrivals.
    for (int i = 0; i < residue_stages; ++i, at.advance()) smem.empty[at.stage].wait(at.parity ^ 1);
  }

  OBLONG_DEVICE void consume(SharedStorage& smem, const CudaTeam& team, int warp, int lane) const {
    PipelineState<residue_stages> at;
    std::uint32_t sums[residue_tile.n / 2];
    OBLONG_NO_UNROLL
    for (int number = team.league_rank(); number < jobs_; number += team.league_size()) {
      const TileIndex tile = order_.index_of(number);
      if (any_in_warp(is_skipped(tile))) continue;
      if (warp >= 4 && number == team.league_rank()) {
        smem.full[0].wait(0);
        fall_behind();
      }
      int previous = 0;
      OBLONG_NO_UNROLL
      for (int chunk = 0; chunk < panel_.a.chunks(); ++chunk, previous = at.stage, at.advance()) {
        const std::uint32_t a = shared_address(&smem.a[at.stage].units[0][warp / 4 * 64]);
        const std::uint32_t b = shared_address(&smem.b[at.stage]);
        smem.full[at.stage].wait(at.parity);
        wgmma_begin();
        OBLONG_UNROLL
        for (int k = 0; k < residue_tile.k; k += 32) {
          multiply_bytes(sums, wgmma_descriptor<residue_tile.m>(a, k * residue_tile.m),
                         wgmma_descriptor<residue_tile.n>(b, k * residue_tile.n), chunk | k);
        }
        wgmma_commit();
        wgmma_wait<1>();
        if (chunk > 0) smem.empty[previous].arrive_in_cluster(lane, cluster_size());
      }
      wgmma_finish(sums);
      smem.empty[previous].arrive_in_cluster(lane, cluster_size());
      store(sums, moduli_[tile.matrix],
            panel_.of(tile) + warp * (residue_tile.n / 8) * warp_size + lane);
    }
  }

  OBLONG_DEVICE static void store(const std::uint32_t (&sums)[residue_tile.n / 2],
                                  const Modulus& modulus, std::uint32_t* to) {
    OBLONG_UNROLL
    for (int i = 0; i < residue_tile.n / 2; i += 4, to += warp_size) {
      stream_word(to, joined_bytes(modulus.of(sums[i]), modulus.of(sums[i + 1]),
                                   modulus.of(sums[i + 2]), modulus.of(sums[i + 3])));
    }
  }

  PanelPlanes<Scalar> panel_;
  TileOrder order_;
  int jobs_;
  Modulus moduli_[planes];
};

template <class Scalar>
inline constexpr bool can_pair_teams<MultiplyResidues<Scalar>> = true;

}  // namespace oblong::detail
