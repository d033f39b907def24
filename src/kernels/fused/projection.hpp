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
        split_rows(static_cast<int>(round_up(ceil_div(panel_rows, splits), 8))) {}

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
  static constexpr int scratch_bytes_per_warp = fused_tiles_per_warp * tile_size * sizeof(Sum);

  KOKKOS_FORCEINLINE_FUNCTION Projection(const ProjectionTiles& tiles, const GroupPlace& place)
      : tiles_(tiles), place_(place) {
    OBLONG_UNROLL
    for (int i = 0; i < fused_tiles_per_warp; ++i) {
      const int slot = place.warp() + i * place.warps();
      const int split = slot / tiles.count;
      const int tile = slot - split * tiles.count;
      int across = 0;
      while (tiles.first_in(across + 1) <= tile) ++across;
      // A split beyond the last starts beyond the panel.
      shares_[i] = {tile - tiles.first_in(across), across, split * tiles.split_rows};
    }
  }

  /// A panel is summed apart, which keeps every sum short.
  KOKKOS_FORCEINLINE_FUNCTION void add(const Panel<Real>& v, const Panel<Real>& w, int rows) {
    OBLONG_UNROLL
    for (int i = 0; i < fused_tiles_per_warp; ++i) {
      const auto [down, across, first_row] = shares_[i];
      if (first_row >= rows) break;
      const bool of_v = down < tiles_.of_v;
      const PanelProduct<Real> product{
          of_v ? v : w,        w,         (of_v ? down : down - tiles_.of_v) * fused_tile,
          across * fused_tile, first_row, lesser(tiles_.split_rows, rows - first_row)};
      w.cols - product.first_b > fused_block ? add_tile<2>(totals_[i], product)
                                             : add_tile<1>(totals_[i], product);
    }
  }

  /// For the whole team. `scratch` is shared memory that no thread uses any more.
  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Member& team, int group, int groups,
                                          const FusedJob<Real>& job, Sum* scratch) const {
    const int group_size = place_.warps() * fused_tiles_per_warp * tile_size;
    Sum* own = scratch + group * group_size + place_.warp() * tile_size +
               place_.lane() / 4 * fused_tile + place_.lane() % 4 * 2;
    OBLONG_UNROLL
    for (int i = 0; i < fused_tiles_per_warp * 8; ++i)
      own[i / 8 * place_.warps() * tile_size + i / 2 % 2 * 8 * fused_tile + i / 4 % 2 * 8 + i % 2] =
          totals_[i / 8][i / 4 % 2][i % 4];
    team.team_barrier();
    write_partial(
        job, team.league_rank(), team.team_rank(), groups * place_.threads,
        [&](unsigned row, unsigned col) {
          const unsigned padded =
              static_cast<int>(row) < job.j ? row : row - job.j + tiles_.of_v * fused_tile;
          const Sum* total = scratch +
                             (tiles_.first_in(col / fused_tile) + padded / fused_tile) * tile_size +
                             padded % fused_tile * fused_tile + col % fused_tile;
          double sum = 0;
          OBLONG_NO_UNROLL
          for (int i = 0; i < groups; ++i) {
            OBLONG_NO_UNROLL
            for (int split = 0; split < tiles_.splits; ++split)
              sum += total[i * group_size + split * tiles_.count * tile_size];
          }
          return sum;
        });
  }

 private:
  struct Share {
    int down, across, first_row;
  };

  template <int Halves>
  KOKKOS_FORCEINLINE_FUNCTION void add_tile(WarpTile<Sum>& totals,
                                            const PanelProduct<Real>& product) const {
    WarpTile<Sum> sums = {};
    Tiles::template project<Halves>(sums, product, place_.lane());
    OBLONG_UNROLL
    for (int i = 0; i < 4 * Halves; ++i) totals[i / 4][i % 4] += sums[i / 4][i % 4];
  }

  const ProjectionTiles& tiles_;
  GroupPlace place_;
  Share shares_[fused_tiles_per_warp];
  WarpTile<Sum> totals_[fused_tiles_per_warp] = {};
};

}  // namespace oblong::detail
