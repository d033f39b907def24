// The order in which a team's threads move a strip, and the portable way to move it.
#pragma once

#include "tile/strip.hpp"

namespace oblong::detail {

/// What a strip holds, where it lies in memory.
template <class Element>
struct Stretch {
  Element* data;
  Index line_stride, stride;
  int lines, length;
  /// Whether all teams read these same elements.
  bool read_by_all = false;
};

/// A stretch as `count` runs of `length` cells that are neighbours in scratch.
struct Runs {
  int count, length, pitch;
  Index run_stride, stride;  // in memory
};

template <class Element, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Runs runs_of(const Stretch<Element>& x, const Strip<Scalar>& strip) {
  const Runs runs = strip.step == 1
                        ? Runs{x.lines, x.length, strip.line_step, x.line_stride, x.stride}
                        : Runs{x.length, x.lines, strip.step, x.stride, x.line_stride};
  const bool joined = runs.pitch == runs.length && runs.run_stride == runs.length * runs.stride;
  return joined || runs.count == 1 ? Runs{1, runs.count * runs.length, 0, 0, runs.stride} : runs;
}

/// Evenly spaced pieces. There is a piece i if `i * pace` is less than `left`.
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

/// Calls `move(batch)` for a thread's share of the runs, `Count` pieces of `Width` cells at a time.
/// The team sweeps over as many runs at once as it has threads for.
template <int Threads, int Width, int Count, class Element, class Move>
KOKKOS_FORCEINLINE_FUNCTION void for_each_batch(Element* data, const Runs& runs, int rank,
                                                const Move& move) {
  const int pieces = static_cast<int>(static_cast<unsigned>(runs.length) / Width);
  const auto lanes = static_cast<unsigned>(lesser(pieces, Threads));
  const auto sweep = static_cast<int>(Threads / lanes);
  const auto run = static_cast<int>(static_cast<unsigned>(rank) / lanes);
  const int piece = rank - run * static_cast<int>(lanes);
  if (run >= sweep) return;
  const Spacing along{Index{Threads} * Width * runs.stride, Threads * Width, pieces - piece,
                      Threads};
  const Spacing across{sweep * runs.run_stride, sweep * runs.pitch, runs.count - run, sweep};
  // The inner loop is the longer one.
  const bool long_runs = pieces > Threads * (Threads == 1 ? 1 : runs.count);
  const Spacing inner = long_runs ? along : across;
  const Spacing outer = long_runs ? across : along;

  Index offset = run * runs.run_stride + Index{piece} * Width * runs.stride;
  int cell = run * runs.pitch + piece * Width;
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

/// Moves strips with ordinary loads and stores.
template <int Threads>
struct PlainCopies {
  template <class Element, class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION static void start(const Stretch<Element>& from,
                                                const Strip<Scalar>& to, int rank) {
    constexpr int count = Threads == 1 ? 1 : 64 / sizeof(Scalar);
    for_each_batch<Threads, 1, count>(from.data, runs_of(from, to), rank, [&](const auto& batch) {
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

  /// Until what this thread started is in scratch.
  KOKKOS_FORCEINLINE_FUNCTION static void wait() {}

  template <class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION static void store(const Strip<Scalar>& from,
                                                const Stretch<Scalar>& to, int rank) {
    constexpr int count = Threads == 1 ? 1 : 4;
    for_each_batch<Threads, 1, count>(to.data, runs_of(to, from), rank, [&](const auto& batch) {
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
