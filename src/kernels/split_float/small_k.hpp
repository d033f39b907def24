// The small-k variant on the BF16 tensor cores. A team splits a panel of B once, and each of its
// warpgroups streams tiles of A past it.
#pragma once

#include "arch/deep_scratch.hpp"
#include "kernels/common/fma_loop.hpp"
#include "kernels/common/fragment_epilogue.hpp"
#include "kernels/common/launch.hpp"
#include "kernels/common/prefetch.hpp"
#include "kernels/split_float/sizes.hpp"
#include "kernels/split_float/stage.hpp"

namespace oblong::detail {

/// `Loop` multiplies a warpgroup's rows of A by one part of the panel, into accumulators that are
/// zero. The other parameters are as in Bf16Panel.
template <class Loop, class Scalar, int N, int K, int Parts, int Warpgroups, int Teams>
class SmallKBf16 {
  static constexpr int stages = K / fragment_size;
  static constexpr int M = 4 * fragment_rows<Scalar>;
  using Recompute =
      FmaLoop<Scalar, M, (N > 64 || M < 64 ? 128 : 64), 16 / reals_in<Scalar>, warpgroup_size>;
  static_assert(K <= Recompute::partial_k);

 public:
  union SharedStorage {
    Stage<N> panel[Parts][stages];
    typename Recompute::SharedStorage recompute[Warpgroups];
  };
  static constexpr Resources resources = Bf16Panel{N, K, Parts, Warpgroups, Teams}.resources();
  static constexpr int threads = resources.threads;

  explicit SmallKBf16(const TileScheduler<Scalar>& scheduler) : scheduler_(scheduler) {}

  // A warpgroup votes on each part before it stores any of it: with a beta, a store would destroy
  // what recomputing needs. Parts that lose wait until the panel is done with shared memory.
  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    SharedStorage& smem = uniform_shared_storage<SharedStorage>(team);
    const int group = Warpgroups > 1 ? warp_of(team.team_rank()) / 4 : 0;
    const Warpgroup warpgroup{1 + group, team.team_rank() - group * warpgroup_size};
    const WorkTile<Scalar> all =
        is_complex<Scalar> ? scheduler_.work_tile(team.league_rank())
                           : scheduler_.work_tile_in_sectors(uniform_place(team.league_rank()));
    if (all.c.rows <= 0 || all.c.cols <= 0) return;
    const WorkTile<Scalar> work = all.from_row(group * M);
    std::uint32_t spoiled = stream(warpgroup, group, smem, work);
    if constexpr (Warpgroups > 1) team.team_barrier();
    for (int bit = 0; spoiled != 0; ++bit, spoiled >>= 1) {
      const WorkTile<Scalar> part =
          part_of(work.from_row(bit / Parts * Warpgroups * M), bit % Parts);
      if (spoiled % 2 == 1 && part.c.rows > 0 && part.c.cols > 0)
        Recompute::template multiply<true>(warpgroup, smem.recompute[group], part);
    }
  }

 private:
  // Otherwise it would take registers that the widest panels cannot spare.
  [[nodiscard]] OBLONG_DEVICE Place uniform_place(int number) const {
    const Place at = scheduler_.place_in_sectors(number);
    return {uniform(at.a),    uniform(at.b), uniform(at.c),        uniform(at.rows),
            uniform(at.cols), uniform(at.k), uniform(at.col_block)};
  }

  OBLONG_DEVICE static WorkTile<Scalar> part_of(WorkTile<Scalar> work, int part) {
    if constexpr (Parts == 1) return work;
    work.b = work.b.from_line(part * N);
    work.c.data += part * N * work.c.col_stride;
    work.c.left_halo = work.c.left_halo && part == 0;
    work.c.right_halo = work.c.right_halo && part == Parts - 1;
    work.b.lines = work.c.cols = lesser(work.b.lines, N);
    return work;
  }

  // Returns a bit for each part of each tile that it left unwritten.
  OBLONG_DEVICE std::uint32_t stream(const Warpgroup& warpgroup, int group, SharedStorage& smem,
                                     const WorkTile<Scalar>& work) const {
    const int warp = warp_of(warpgroup.rank());
    const int lane = lane_of(warpgroup.rank());
    constexpr int step = Warpgroups * M;
    // With several parts, the split A stays in the registers that the next would be loaded into.
    constexpr bool loads_ahead = Parts == 1;
    RawFragment raw[stages];
    if (Warpgroups == 1 || work.c.rows > 0) load_a(raw, work.a, warp * fragment_rows<Scalar>, lane);
    if (Warps<threads>{0, 0}.any(stage_panel(smem, work.b, 4 * group + warp, lane))) return ~0U;

    const RowSplitter<Scalar> splitter(scheduler_.problem());
    const int parts = Parts == 1 ? 1 : uniform((work.c.cols - 1) / N + 1);
    std::uint32_t spoiled = 0;
    OBLONG_NO_UNROLL
    for (int tile = 0; tile * step < work.c.rows; ++tile) {
      const int row = tile * step + warp * fragment_rows<Scalar>;
      const bool has_next = (tile + 1) * step < work.c.rows;
      prefetch_rows(work.c.from_row(row), fragment_rows<Scalar>, lane);
      TinyWatch watch;
      Components a[stages];
      OBLONG_UNROLL
      for (int i = 0; i < stages; ++i) a[i] = splitter.split(raw[i], watch);
      if constexpr (is_complex<Scalar> || Parts > 1) finish_splitting(a);
      if (loads_ahead && has_next) load_a(raw, work.a, row + step, lane);
      OBLONG_NO_UNROLL
      for (int part = 0; part < parts; ++part) {
        float sums[N / 2] = {};
        Loop::multiply(sums, a, smem.panel[part], lane);
        if (warpgroup.any(watch.saw_tiny() || out_of_range(sums))) {
          spoiled |= 1U << (tile * Parts + part);
        } else {
          finish_fragment(part_of(work, part).c.from_row(row),
                          Parts > 1 ? lane_of(afresh(lane)) : lane, sums, false);
        }
      }
      if (!loads_ahead) load_a(raw, work.a, row + step, lane);
    }
    return spoiled;
  }

  OBLONG_DEVICE void load_a(RawFragment (&raw)[stages], const InputTile<Scalar>& a, int row,
                            int lane) const {
    FragmentLoader::of_rows(a, row, lane)
        .template load_all<Scalar>(raw, 0, as_floats(a).k, access_along_k(scheduler_.problem().a));
  }

  // Warps take 16 columns each, round-robin. Returns whether this thread saw a tiny value.
  OBLONG_DEVICE bool stage_panel(SharedStorage& smem, const InputTile<Scalar>& b, int warp,
                                 int lane) const {
    TinyWatch watch;
    OBLONG_NO_UNROLL
    for (int slot = warp * fragment_size; slot < Parts * N;
         slot += 4 * Warpgroups * fragment_size) {
      RawFragment raw[stages];
      Stage<N>::loader(b, slot, lane)
          .template load_all<Scalar>(raw, 0, as_floats(b).k,
                                     access_along_k(scheduler_.problem().b));
      const int part = Parts == 1 ? 0 : slot / N;
      OBLONG_UNROLL
      for (int i = 0; i < stages; ++i)
        smem.panel[part][i].set_fragment(slot - part * N, lane, raw[i].split(watch));
    }
    Loop::finish_staging();
    return watch.saw_tiny();
  }

  TileScheduler<Scalar> scheduler_;
};

/// `Spec::panels` lists the sizes.
template <class Spec, class Loop, class Scalar>
void launch_bf16_small_k(const Pass<Kokkos::Cuda, Scalar>& pass, int config) {
  with_constant<Spec::panels.size()>(config, [&](auto number) {
    constexpr Bf16Panel panel = Spec::panels[number];
    using Kernel =
        SmallKBf16<Loop, Scalar, panel.n, panel.k, panel.parts, panel.warpgroups, panel.teams>;
    if constexpr (Kernel::resources.deep) {
      const TileScheduler<Scalar> tiles = pass.scheduler();
      launch_deep_teams(pass.plan.variant.label(), pass.space, tiles.count(), Kernel(tiles));
    } else {
      pass.template launch_tiles<Kernel>();
    }
  });
}

}  // namespace oblong::detail
