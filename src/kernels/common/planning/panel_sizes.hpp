// The sizes of panels, shared by the planner and the kernels. A panel is a few lines of a tall
// matrix in shared memory, as long as fit. So a team has as many bytes under way at every width.
#pragma once

#include <algorithm>

#include "plan/decomposition.hpp"

namespace oblong::detail {

/// How a main loop wants its panels.
struct PanelFormat {
  /// The shared memory for all of a team's panels.
  int bytes;
  /// Whether tensor cores read them. An update then keeps B in registers.
  bool for_mma;
};

struct PanelConfig {
  int threads, per_multiprocessor;
  /// Of an update: the deepest k. Of an inner product: the side of the square of C that a thread
  /// sums, or on the tensor cores a warp.
  int size;
  /// Whether it is launched as arch/early_launch.hpp does.
  bool early = false;
};

struct UpdateParams {
  int config;
  int panels_per_team;
  /// The teams that share a work tile, each taking every `team_group`-th panel.
  int team_group;
};

struct InnerProductParams {
  int config;
  /// Whether one panel serves as both A and B.
  bool one_input;
};

constexpr Resources panel_resources(const PanelFormat& format, int threads, int teams) {
  return {threads, format.bytes, teams};
}

/// The distance between contiguous segments, chosen against bank conflicts. The tensor cores read
/// four neighbours from each of several; short ones do without, since they are read less.
constexpr int panel_pitch(const PanelFormat& format, int segment) {
  if (!format.for_mma) return segment | 1;
  return segment < 16 ? segment : static_cast<int>(round_up(segment + 4, 8)) - 4;
}

/// Whichever way the matrix lies. The next panel starts aligned.
constexpr int panel_cells(const PanelFormat& format, int lines, int length) {
  const int across = lines > 1 ? length * panel_pitch(format, lines) : 0;
  return static_cast<int>(round_up(std::max(lines * panel_pitch(format, length), across), 4));
}

/// The same, in cells of the sums' scalar, of a panel whose elements may be half their size.
constexpr int panel_cells(const PanelFormat& format, int lines, int length, bool narrow) {
  const int cells = panel_cells(format, lines, length);
  return narrow ? static_cast<int>(round_up(cells / 2, 4)) : cells;
}

/// Of an update's B, which lies ahead of the panels.
constexpr int resident_cells(const PanelFormat& format, int k, int n) {
  return format.for_mma ? 0 : k * static_cast<int>(round_up(n, 4));
}

/// The greatest length at which two panels fit `cells`. It is a multiple of 16 if that fits, as it
/// does for the tensor cores' widths. The first may be `narrow`.
constexpr int panel_length(const PanelFormat& format, int cells, int lines, int other_lines,
                           bool narrow = false) {
  int length = 2 * cells / ((narrow ? 1 : 2) * lines + 2 * other_lines) / 16 * 16;
  while (length >= 16 &&
         panel_cells(format, lines, length, narrow) + panel_cells(format, other_lines, length) >
             cells) {
    length -= length > 256 ? length / 256 * 16 : 16;
  }
  return std::max(length, 8);
}

}  // namespace oblong::detail
