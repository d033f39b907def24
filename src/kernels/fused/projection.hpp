// A team's share of G, which its warps keep in registers from panel to panel.
#pragma once

#include "kernels/fused/tile.hpp"

namespace oblong::detail {

/// The tiles of G on and above W's diagonal, numbered down each column of tiles in turn. If a group
/// has more warps than that, several split the rows of a panel for each.
struct ProjectionTiles {
  ProjectionTiles(int j, int s, int panel_rows, int warps)
      : of_v(static_cast<int>(ceil_div(j, fused_tile))),
        count(greater(first_in(static_cast<int>(ceil_div(s, fused_tile))), 1)),
        splits(greater(warps / count, 1)),
        split_rows(static_cast<int>(round_up(ceil_div(panel_rows, splits), fused_tile))) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first_in(int across) const {
    return across * of_v + across * (across + 1) / 2;
  }

  int of_v, count, splits, split_rows;
};

template <class Tiles>
class Projection {
  using Real = typename Tiles::Real;
  using Sum = typename Tiles::Sum;
  static constexpr int tile_size = fused_tile * fused_tile;

 public:
  static constexpr int scratch_bytes_per_warp = tile_size * sizeof(Sum);

  /// A warp beyond the last split starts beyond the panel.
  KOKKOS_FORCEINLINE_FUNCTION Projection(const ProjectionTiles& tiles, const GroupPlace& place)
      : tiles_(tiles), place_(place), first_row_(place.warp() / tiles.count * tiles.split_rows) {
    const int tile = place.warp() % tiles.count;
    while (tiles.first_in(across_ + 1) <= tile) ++across_;
    down_ = tile - tiles.first_in(across_);
  }

  /// A panel is summed apart, which keeps every sum short.
  template <class Basis>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Panel<Basis>& v, const Panel<Real>& w, int rows) {
    if (first_row_ >= rows) return;
    const bool of_v = down_ < tiles_.of_v;
    const int first = (of_v ? down_ : down_ - tiles_.of_v) * fused_tile;
    if constexpr (std::is_same_v<Basis, Real>) {
      add_lines(of_v ? v : w, first, w, rows);
    } else {
      of_v ? add_lines(v, first, w, rows) : add_lines(w, first, w, rows);
    }
  }

  /// For the whole team. `scratch` is shared memory that no thread uses any more.
  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Member& team, int groups, const FusedJob<Real>& job,
                                          Sum* scratch) const {
    const int group_size = place_.warps() * tile_size;
    Sum* own = scratch + team.team_rank() / 32 * tile_size + place_.lane() / 4 * fused_tile +
               place_.lane() % 4 * 2;
    OBLONG_UNROLL
    for (int i = 0; i < 8; ++i)
      own[i / 2 % 2 * 8 * fused_tile + i / 4 * 8 + i % 2] = totals_[i / 4][i % 4];
    team.team_barrier();
    const auto sum_of_warps = [&](unsigned row, unsigned col) {
      const unsigned padded =
          static_cast<int>(row) < job.j ? row : row - job.j + tiles_.of_v * fused_tile;
      const unsigned tile =
          tiles_.first_in(static_cast<int>(col / fused_tile)) + padded / fused_tile;
      const Sum* total =
          scratch + tile * tile_size + padded % fused_tile * fused_tile + col % fused_tile;
      double sum = 0;
      OBLONG_NO_UNROLL
      for (int i = 0; i < groups; ++i) {
        OBLONG_NO_UNROLL
        for (int split = 0; split < tiles_.splits; ++split)
          sum += total[i * group_size + split * tiles_.count * tile_size];
      }
      return sum;
    };
    write_partial(job, team.league_rank(), team.team_rank(), groups * place_.threads, sum_of_warps);
  }

 private:
  template <class A>
  KOKKOS_FORCEINLINE_FUNCTION void add_lines(const Panel<A>& a, int first, const Panel<Real>& w,
                                             int rows) {
    const PanelProduct<Real, A> product{a,          w,
                                        first,      across_ * fused_tile,
                                        first_row_, lesser(tiles_.split_rows, rows - first_row_)};
    w.cols - product.first_b > fused_block ? add_tile<2>(product) : add_tile<1>(product);
  }

  template <int Halves, class A>
  KOKKOS_FORCEINLINE_FUNCTION void add_tile(const PanelProduct<Real, A>& product) {
    WarpTile<Sum> sums = {};
    Tiles::template project<Halves>(sums, product, place_.lane());
    OBLONG_UNROLL
    for (int i = 0; i < 4 * Halves; ++i) totals_[i / 4][i % 4] += sums[i / 4][i % 4];
  }

  const ProjectionTiles& tiles_;
  GroupPlace place_;
  int first_row_, down_ = 0, across_ = 0;
  WarpTile<Sum> totals_ = {};
};

}  // namespace oblong::detail
