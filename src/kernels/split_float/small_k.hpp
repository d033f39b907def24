// The small-k variant on the BF16 tensor cores. A team is one warpgroup.
#pragma once

#include <iterator>

#include "kernels/common/fma_loop.hpp"
#include "kernels/common/launch.hpp"
#include "kernels/common/prefetch.hpp"
#include "kernels/split_float/epilogue.hpp"
#include "kernels/split_float/sizes.hpp"
#include "kernels/split_float/stage.hpp"

namespace oblong::detail {

/// `K` counts reals. `Loop` multiplies the team's rows of A by a panel, into accumulators that are
/// zero.
template <class Loop, class Scalar, int N, int K>
class SmallKBf16 {
  static constexpr int stages = K / fragment_size;
  static constexpr int M = 4 * fragment_rows<Scalar>;
  using Recompute =
      FmaLoop<Scalar, M, (N > 64 || M < 64 ? 128 : 64), 16 / reals_in<Scalar>, warpgroup_size>;
  static_assert(K <= Recompute::partial_k);
  using Member = Kokkos::TeamPolicy<Kokkos::Cuda>::member_type;

 public:
  union SharedStorage {
    Stage<N> panel[stages];
    typename Recompute::SharedStorage recompute;
  };
  static constexpr int threads = warpgroup_size;
  static constexpr Resources resources = bf16_panel_resources(N, K, Loop::teams_per_multiprocessor);

  explicit SmallKBf16(const TileScheduler<Scalar>& scheduler) : scheduler_(scheduler) {}

  // The team votes on each tile before it stores any of it: with a beta, a store would destroy what
  // recomputing needs. Tiles that lose wait until the panel is done with shared memory.
  OBLONG_DEVICE void operator()(const Member& team) const {
    SharedStorage& smem = uniform_shared_storage<SharedStorage>(team);
    const Warpgroup warpgroup{1, team.team_rank()};
    const WorkTile<Scalar> work = is_complex<Scalar>
                                      ? scheduler_.work_tile(team.league_rank())
                                      : scheduler_.work_tile_with_halos(team.league_rank());
    std::uint32_t spoiled = stream(warpgroup, smem, work);
    for (int row = 0; spoiled != 0 && row < work.c.rows; row += M, spoiled >>= 1) {
      if (spoiled % 2 == 0) continue;
      Recompute::template multiply<true>(warpgroup, smem.recompute, work.from_row(row));
    }
  }

 private:
  // Returns a bit for each tile that it left unwritten.
  OBLONG_DEVICE std::uint32_t stream(const Warpgroup& warpgroup, SharedStorage& smem,
                                     const WorkTile<Scalar>& work) const {
    const int warp = warp_of(warpgroup.rank());
    const int lane = lane_of(warpgroup.rank());
    RawFragment raw[stages];
    load_a(raw, work.a, warp * fragment_rows<Scalar>, lane);
    if (warpgroup.any(stage_panel(smem, work.b, warp, lane))) return ~0U;

    const RowSplitter<Scalar> splitter(scheduler_.problem());
    std::uint32_t spoiled = 0;
    OBLONG_NO_UNROLL
    for (int tile = 0; tile * M < work.c.rows; ++tile) {
      const int row = tile * M + warp * fragment_rows<Scalar>;
      prefetch_rows(work.c.from_row(row), fragment_rows<Scalar>, lane);
      TinyWatch watch;
      Components a[stages];
      OBLONG_UNROLL
      for (int i = 0; i < stages; ++i) a[i] = splitter.split(raw[i], watch);
      if constexpr (is_complex<Scalar>) finish_splitting(a);
      if ((tile + 1) * M < work.c.rows) load_a(raw, work.a, row + M, lane);
      float sums[N / 2] = {};
      Loop::multiply(sums, a, smem.panel, lane);
      if (warpgroup.any(watch.saw_tiny() || out_of_range(sums))) {
        spoiled |= 1U << tile;
      } else {
        finish_fragment(work.c.from_row(row), lane, sums, false);
      }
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
    for (int slot = warp * fragment_size; slot < N; slot += 4 * fragment_size) {
      RawFragment raw[stages];
      Stage<N>::loader(b, slot, lane)
          .template load_all<Scalar>(raw, 0, as_floats(b).k,
                                     access_along_k(scheduler_.problem().b));
      OBLONG_UNROLL
      for (int i = 0; i < stages; ++i) smem.panel[i].set_fragment(slot, lane, raw[i].split(watch));
    }
    Loop::finish_staging();
    return watch.saw_tiny();
  }

  TileScheduler<Scalar> scheduler_;
};

template <class Loop, class Scalar>
void launch_bf16_small_k(const Pass<Kokkos::Cuda, Scalar>& pass, int config) {
  with_constant<std::size(bf16_panels)>(config, [&](auto number) {
    constexpr Tile real = bf16_panels[number];
    static_assert(real.m == 4 * fragment_size, "each warp takes one fragment of rows");
    pass.template launch_tiles<SmallKBf16<Loop, Scalar, real.n, real.k>>();
  });
}

}  // namespace oblong::detail
