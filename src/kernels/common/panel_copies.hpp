// The order in which a team's threads move a panel, and the portable way to move it.
#pragma once

#include "kernels/common/panel.hpp"

namespace oblong::detail {

/// What a panel holds, where it lies in global memory.
template <class Element>
struct GlobalPanel {
  Element* data;
  Index line_stride, stride;
  int lines, length;
  /// Whether all teams read these same elements.
  bool read_by_all = false;
};

/// A panel as `count` segments of `length` cells that are neighbours in shared memory.
struct Segments {
  int count, length, pitch;
  Index segment_stride, stride;  // in memory
};

template <class Element, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Segments segments_of(const GlobalPanel<Element>& x,
                                                 const Panel<Scalar>& panel) {
  const Segments segments =
      panel.step == 1 ? Segments{x.lines, x.length, panel.line_step, x.line_stride, x.stride}
                      : Segments{x.length, x.lines, panel.step, x.stride, x.line_stride};
  const bool joined = segments.pitch == segments.length &&
                      segments.segment_stride == segments.length * segments.stride;
  return joined || segments.count == 1
             ? Segments{1, segments.count * segments.length, 0, 0, segments.stride}
             : segments;
}

/// Evenly spaced vectors. There is a vector i if `i * pace` is less than `left`.
struct Spacing {
  Index offset_step;  // in memory
  int cell_step, left, pace;
};

template <class Element>
struct Batch {
  Element* first;
  int first_cell;
  Spacing spacing;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has(int i) const {
    return i == 0 || i * spacing.pace < spacing.left;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Element* memory(int i) const {
    return first + i * spacing.offset_step;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int cell(int i) const {
    return first_cell + i * spacing.cell_step;
  }
};

/// Calls `move(batch)` for a thread's share of the segments, `Count` vectors of `Width` cells at a
/// time. The team sweeps over as many segments at once as it has threads for.
template <int Threads, int Width, int Count, class Element, class Move>
KOKKOS_FORCEINLINE_FUNCTION void for_each_batch(Element* data, const Segments& segments, int rank,
                                                const Move& move) {
  const int vectors = static_cast<int>(static_cast<unsigned>(segments.length) / Width);
  const auto lanes = static_cast<unsigned>(lesser(vectors, Threads));
  const auto sweep = static_cast<int>(Threads / lanes);
  const auto segment = static_cast<int>(static_cast<unsigned>(rank) / lanes);
  const int vector = rank - segment * static_cast<int>(lanes);
  if (segment >= sweep) return;
  const Spacing along{Index{Threads} * Width * segments.stride, Threads * Width, vectors - vector,
                      Threads};
  const Spacing across{sweep * segments.segment_stride, sweep * segments.pitch,
                       segments.count - segment, sweep};
  // The inner loop is the longer one.
  const bool long_segments = vectors > Threads * (Threads == 1 ? 1 : segments.count);
  const Spacing inner = long_segments ? along : across;
  const Spacing outer = long_segments ? across : along;

  Index offset = segment * segments.segment_stride + Index{vector} * Width * segments.stride;
  int cell = segment * segments.pitch + vector * Width;
  OBLONG_NO_UNROLL
  for (int left = outer.left; left > 0; left -= outer.pace) {
    Batch<Element> batch{data + offset, cell, inner};
    OBLONG_NO_UNROLL
    for (; batch.spacing.left > 0; batch.spacing.left -= Count * inner.pace) {
      move(batch);
      batch.first += Count * inner.offset_step;
      batch.first_cell += Count * inner.cell_step;
    }
    offset += outer.offset_step;
    cell += outer.cell_step;
  }
}

/// Moves panels with ordinary loads and stores.
template <int Threads>
struct PlainCopies {
  template <class Element, class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION static void start(const GlobalPanel<Element>& from,
                                                const Panel<Scalar>& to, int rank) {
    constexpr int count = Threads == 1 ? 1 : 64 / sizeof(Scalar);
    for_each_batch<Threads, 1, count>(from.data, segments_of(from, to), rank, [&](auto& batch) {
      // All loads come before any store, so that their latencies overlap.
      Scalar values[count] = {};
      OBLONG_UNROLL
      for (int i = 0; i < count; ++i) {
        if (batch.has(i)) values[i] = *batch.memory(i);
      }
      OBLONG_UNROLL
      for (int i = 0; i < count; ++i) {
        if (batch.has(i)) to.cells[batch.cell(i)] = values[i];
      }
    });
  }

  /// Until what this thread started is in shared memory.
  KOKKOS_FORCEINLINE_FUNCTION static void wait() {}

  template <class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION static void store(const Panel<Scalar>& from,
                                                const GlobalPanel<Scalar>& to, int rank) {
    constexpr int count = Threads == 1 ? 1 : 4;
    for_each_batch<Threads, 1, count>(to.data, segments_of(to, from), rank, [&](auto& batch) {
      Scalar values[count] = {};
      OBLONG_UNROLL
      for (int i = 0; i < count; ++i) {
        if (batch.has(i)) values[i] = from.cells[batch.cell(i)];
      }
      OBLONG_UNROLL
      for (int i = 0; i < count; ++i) {
        if (batch.has(i)) *batch.memory(i) = values[i];
      }
    });
  }
};

}  // namespace oblong::detail
