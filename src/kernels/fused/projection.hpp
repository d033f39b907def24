// A team's share of G, which its warps keep in registers from panel to panel.
#pragma once

#include "kernels/fused/tile.hpp"

namespace oblong::detail {

/// The tiles on and above W's diagonal are numbered down each column of tiles in turn. If there are
/// fewer than warps, several warps split the rows of a panel for each.
template <class Tiles, int Warps>
class Projection {
  using Real = typename Tiles::Real;
  using Sum = typename Tiles::Sum;
  static constexpr int tile_size = fused_tile * fused_tile;

 public:
  static constexpr int scratch_bytes = Warps * fused_tiles_per_warp * tile_size * sizeof(Sum);

  KOKKOS_FORCEINLINE_FUNCTION Projection(const FusedJob<Real>& job, int panel_rows, int rank)
      : warp_(rank / 32),
        lane_(rank % 32),
        v_tiles_(tiles_of(job.j)),
        tiles_(first_tile(tiles_of(job.s))),
        splits_(greater(Warps / tiles_, 1)),
        split_rows_((panel_rows / 8 + splits_ - 1) / splits_ * 8) {
    OBLONG_UNROLL
    for (int i = 0; i < fused_tiles_per_warp; ++i) {
      const int slot = warp_ + i * Warps;
      const int tile = slot % tiles_;
      int across = 0;
      while (first_tile(across + 1) <= tile) ++across;
      shares_[i].down = tile - first_tile(across);
      shares_[i].across = across;
      shares_[i].first_row = slot < tiles_ * splits_ ? slot / tiles_ * split_rows_ : panel_rows;
    }
  }

  /// Of the panels' columns, of which `rows` are not padding.
  KOKKOS_FORCEINLINE_FUNCTION void add(const SharedLines<Real>& v, const SharedLines<Real>& w,
                                       int rows) {
    OBLONG_UNROLL
    for (Share& share : shares_) {
      if (share.first_row >= rows) continue;
      const SharedLines<Real> a =
          share.down < v_tiles_ ? v.from(share.down * fused_tile, share.first_row)
                                : w.from((share.down - v_tiles_) * fused_tile, share.first_row);
      const SharedLines<Real> b = w.from(share.across * fused_tile, share.first_row);
      Tiles::multiply(share.sums, a, b, lesser(split_rows_, rows - share.first_row), lane_);
      OBLONG_UNROLL
      for (int i = 0; i < 8; ++i) {
        if (i < 4 || b.count > 8)
          carry(share.totals.sums[i / 4][i % 4], share.sums.sums[i / 4][i % 4]);
      }
    }
  }

  /// `scratch` is shared memory that no thread uses any more.
  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Member& team, const FusedJob<Real>& job,
                                          Sum* scratch) {
    OBLONG_UNROLL
    for (int i = 0; i < fused_tiles_per_warp; ++i) {
      shares_[i].totals.for_each(lane_, 2, [&](Sum total, int row, int col) {
        scratch[(warp_ + i * Warps) * tile_size + row * fused_tile + col] = total;
      });
    }
    team.team_barrier();
    write_partial(job, team.league_rank(), team.team_rank(), Warps * 32, [&](int row, int col) {
      const int padded = row < job.j ? row : row - job.j + v_tiles_ * fused_tile;
      const Sum* total = scratch +
                         (first_tile(col / fused_tile) + padded / fused_tile) * tile_size +
                         padded % fused_tile * fused_tile + col % fused_tile;
      double sum = 0;
      for (int split = 0; split < splits_; ++split) sum += total[split * tiles_ * tile_size];
      return sum;
    });
  }

 private:
  struct Share {
    int down, across, first_row;
    WarpTile<Sum> sums, totals;
  };

  KOKKOS_FORCEINLINE_FUNCTION static int tiles_of(int cols) {
    return (cols + fused_tile - 1) / fused_tile;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first_tile(int across) const {
    return across * v_tiles_ + across * (across + 1) / 2;
  }

  int warp_, lane_, v_tiles_, tiles_, splits_, split_rows_;
  Share shares_[fused_tiles_per_warp];
};

}  // namespace oblong::detail
