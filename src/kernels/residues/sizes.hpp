// The sizes that the INT8 kernels are compiled for, and the layout of their workspace.
#pragma once

#include "plan/decomposition.hpp"

namespace oblong::detail {

/// A plane is an operand or C modulo one modulus, with a byte for each element. A complex matrix
/// has two for each modulus.
constexpr int residue_moduli(bool complex) { return complex ? 16 : 15; }
constexpr int residue_planes(bool complex) { return residue_moduli(complex) * (complex ? 2 : 1); }

inline constexpr Tile residue_tile{128, 256, 128};
inline constexpr int residue_stages = 4;
inline constexpr Resources residue_resources{
    384, residue_stages*(residue_tile.m + residue_tile.n) * residue_tile.k + 128, 1, true};
/// The values of k that a team takes where it measures or packs an operand.
inline constexpr int residue_segment = 256;

/// The part of C whose planes the workspace holds at once, in whole tiles.
struct ResiduePanel {
  Index rows, cols;
};

/// Where each part starts, in bytes.
struct ResidueWorkspace {
  /// See Lines for the parts.
  struct OfOperand {
    Index squares, units, levels, counts, verdicts, planes;
  };

  ResidueWorkspace(const ResiduePanel& panel, Index k, ScalarKind scalar)
      : planes(residue_planes(is_complex_kind(scalar))),
        refused_count(take(sizeof(int))),
        // The FP64 kernel's tiles are at least a quarter as large.
        refused_tiles(take(4 * (panel.rows / residue_tile.m) * (panel.cols / residue_tile.n) * 3 *
                           sizeof(unsigned))),
        a(take_operand(panel.rows, k)),
        b(take_operand(panel.cols, k)),
        c(take(planes * panel.rows * panel.cols)) {}

  Index bytes = 0;
  Index planes, refused_count, refused_tiles;
  OfOperand a, b;
  Index c;

 private:
  Index take(std::size_t count) {
    const Index start = bytes;
    bytes += round_up(static_cast<Index>(count), 256);
    return start;
  }
  OfOperand take_operand(Index lines, Index k) {
    return {take(ceil_div(k, residue_segment) * lines * sizeof(double)),
            take(lines * sizeof(double)),
            take(lines * sizeof(double)),
            take(lines * sizeof(int)),
            take(lines / residue_tile.m * sizeof(int)),
            take(planes * lines * round_up(k, residue_tile.k))};
  }
};

}  // namespace oblong::detail
