// Turns C's planes back into numbers and finishes them. It lists the refused tiles instead.
#pragma once

#include "kernels/common/mma_epilogue.hpp"
#include "kernels/common/prefetch.hpp"
#include "kernels/residues/multiply.hpp"
#include "kernels/residues/spec.hpp"

namespace oblong::detail {

/// A warp takes 16 x 8 elements, which its lanes hold as the tensor cores left them.
template <class Scalar>
struct Rebuild : StreamingKernel<is_complex<Scalar> ? 2 : 4> {
  using Panel = PanelPlanes<Scalar>;
  static constexpr int teams_per_tile = Panel::tile_words / Rebuild::threads;
  static constexpr int groups = residue_tile.n / 8;
  static constexpr Tile fallback_tile = square_dmma_tile(kind_of<Scalar>);

  Panel panel;
  OutputTile<Scalar> c;
  FromResidues<is_complex<Scalar>> converter;

  [[nodiscard]] int teams() const { return panel.a.blocks * panel.b.blocks * teams_per_tile; }

  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    const auto number = static_cast<unsigned>(team.league_rank()) / teams_per_tile;
    const TileIndex tile{0, number / panel.b.blocks, number % panel.b.blocks};
    const int word = team.league_rank() % teams_per_tile * Rebuild::threads + team.team_rank();
    const int row = tile.row_block * residue_tile.m + word / (groups * warp_size) * 16;
    const int col = tile.col_block * residue_tile.n + word / warp_size % groups * 8;
    const int lane = lane_of(word);
    if (row >= c.rows || col >= c.cols) return;
    if (!panel.is_refused(tile)) return finish(panel.of(tile) + word, row, col, lane);
    // The list's order changes no result.
    if (lane == 0 && row % fallback_tile.m == 0 && col % fallback_tile.n == 0) {
      panel.refused.tiles[atomicAdd(panel.refused.count, 1)] = {
          0, static_cast<unsigned>(row / fallback_tile.m),
          static_cast<unsigned>(col / fallback_tile.n)};
    }
  }

 private:
  OBLONG_DEVICE void finish(const std::uint32_t* from, int row, int col, int lane) const {
    OutputTile<Scalar> mine = c.from_row(row);
    mine.data += col * c.col_stride;
    mine.cols = lesser(8, c.cols - col);
    prefetch_rows(mine, 16, lane);
    std::uint32_t words[Panel::planes];
    OBLONG_UNROLL
    for (int plane = 0; plane < Panel::planes; ++plane)
      words[plane] = from[plane * Panel::tile_words];
    Held held;
    double row_units[2];
    double col_units[2];
    OBLONG_UNROLL
    for (int i = 0; i < 2; ++i) {
      held.rows[i] = row + line_in_slot<Scalar>(lane / 4 + 8 * i);
      held.cols[i] = col + line_in_slot<Scalar>(lane % 4 * 2 + i);
      row_units[i] = panel.a.units[held.rows[i]];
      col_units[i] = panel.b.units[held.cols[i]];
    }
    double parts[reals_in<Scalar>][4];
    converter.rebuild(words, parts);
    OBLONG_UNROLL
    for (auto& part : parts) {
      OBLONG_UNROLL
      for (int i = 0; i < 4; ++i) part[i] *= row_units[i / 2] * col_units[i % 2];
    }
    if constexpr (is_complex<Scalar>) {
      OBLONG_UNROLL
      for (int i = 0; i < 4; i += 2, held.rows[0] = held.rows[1]) {
        const double sums[] = {parts[0][i], parts[0][i + 1], parts[1][i], parts[1][i + 1]};
        finish_held(c, Pairing::none, held, sums);
      }
    } else {
      finish_held(c, pairing_of(c) == Pairing::across ? Pairing::across : Pairing::none, held,
                  parts[0]);
    }
  }
};

}  // namespace oblong::detail
