// The small-k variant on the BF16 tensor cores. A team is one warpgroup.
#pragma once

#include <iterator>

#include "kernel/tensor_core_kernels.hpp"
#include "mainloop/fma.hpp"
#include "tile/bf16_epilogue.hpp"
#include "tile/prefetch.hpp"
#include "tile/stage.hpp"

namespace oblong::detail {

/// `K` counts reals. `Loop` multiplies the team's rows of A by a panel, into sums that are zero.
template <class Loop, class Scalar, int N, int K>
class SmallKBf16 {
  static constexpr int stages = K / fragment_size;
  static constexpr int M = 4 * fragment_rows<Scalar>;
  using Recompute =
      FmaLoop<Scalar, M, (N > 64 || M < 64 ? 128 : 64), 16 / reals_in<Scalar>, warpgroup_size>;
  static_assert(K <= Recompute::run);
  using Member = Kokkos::TeamPolicy<Kokkos::Cuda>::member_type;

 public:
  union Scratch {
    Stage<N> panel[stages];
    typename Recompute::Scratch recompute;
  };
  static constexpr int threads = warpgroup_size;
  static constexpr Needs needs = bf16_panel_needs(N, K, Loop::teams_per_multiprocessor);

  explicit SmallKBf16(const Tiling<Scalar>& tiling) : tiling_(tiling) {}

  // The team votes on each tile before it stores any of it: with a beta, a store would destroy what
  // recomputing needs. Tiles that lose wait until the panel is done with the scratch.
  OBLONG_DEVICE void operator()(const Member& team) const {
    Scratch& scratch = uniform_scratch<Scratch>(team);
    const Warpgroup warpgroup{1, team.team_rank()};
    const Part<Scalar> part = is_complex<Scalar> ? tiling_.part(team.league_rank())
                                                 : tiling_.part_with_seams(team.league_rank());
    std::uint32_t spoiled = stream(warpgroup, scratch, part);
    for (int row = 0; spoiled != 0 && row < part.c.rows; row += M, spoiled >>= 1) {
      if (spoiled % 2 == 0) continue;
      Recompute::template multiply<true>(warpgroup, scratch.recompute, part.from_row(row));
    }
  }

 private:
  // Returns a bit for each tile that it left unwritten.
  OBLONG_DEVICE std::uint32_t stream(const Warpgroup& warpgroup, Scratch& scratch,
                                     const Part<Scalar>& part) const {
    const int warp = warp_of(warpgroup.rank());
    const int lane = lane_of(warpgroup.rank());
    RawFragment raw[stages];
    load_a(raw, part.a, warp * fragment_rows<Scalar>, lane);
    if (warpgroup.any(stage_panel(scratch, part.b, warp, lane))) return ~0U;

    const RowSplitter<Scalar> splitter(tiling_.problem());
    std::uint32_t spoiled = 0;
    OBLONG_NO_UNROLL
    for (int tile = 0; tile * M < part.c.rows; ++tile) {
      const int row = tile * M + warp * fragment_rows<Scalar>;
      prefetch_rows(part.c.from_row(row), fragment_rows<Scalar>, lane);
      TinyWatch watch;
      Pieces a[stages];
      OBLONG_UNROLL
      for (int i = 0; i < stages; ++i) a[i] = splitter.split(raw[i], watch);
      if constexpr (is_complex<Scalar>) finish_splitting(a);
      if ((tile + 1) * M < part.c.rows) load_a(raw, part.a, row + M, lane);
      float sums[N / 2] = {};
      Loop::multiply(sums, a, scratch.panel, lane);
      if (warpgroup.any(watch.saw_tiny() || out_of_range(sums))) {
        spoiled |= 1U << tile;
      } else {
        finish_fragment(part.c.from_row(row), lane, sums, false);
      }
    }
    return spoiled;
  }

  OBLONG_DEVICE void load_a(RawFragment (&raw)[stages], const Window<Scalar>& a, int row,
                            int lane) const {
    FragmentLoader::of_rows(a, row, lane)
        .template load_all<Scalar>(raw, 0, as_floats(a).k, access_along_k(tiling_.problem().a));
  }

  // Warps take 16 columns each in turn. Returns whether this thread saw a tiny value.
  OBLONG_DEVICE bool stage_panel(Scratch& scratch, const Window<Scalar>& b, int warp,
                                 int lane) const {
    TinyWatch watch;
    OBLONG_NO_UNROLL
    for (int slot = warp * fragment_size; slot < N; slot += 4 * fragment_size) {
      RawFragment raw[stages];
      Stage<N>::loader(b, slot, lane)
          .template load_all<Scalar>(raw, 0, as_floats(b).k, access_along_k(tiling_.problem().b));
      OBLONG_UNROLL
      for (int i = 0; i < stages; ++i)
        scratch.panel[i].set_fragment(slot, lane, raw[i].split(watch));
    }
    Loop::finish_staging();
    return watch.saw_tiny();
  }

  Tiling<Scalar> tiling_;
};

template <class Loop, class Scalar>
void launch_bf16_small_k(const char* label, const Kokkos::Cuda& space, const Plan& plan,
                         const Tiling<Scalar>& tiling) {
  with_constant<std::size(bf16_panels)>(plan.size, [&](auto size) {
    constexpr Tile real = bf16_panels[size];
    static_assert(real.m == 4 * fragment_size, "each warp takes one fragment of rows");
    launch_teams(label, space, tiling.parts(), SmallKBf16<Loop, Scalar, real.n, real.k>(tiling));
  });
}

}  // namespace oblong::detail
