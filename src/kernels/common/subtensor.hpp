// A subtensor of an array with three indices, in shared memory. Threads move it in the order in
// which it lies in memory, however short its contiguous segments are.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <oblong/detail/linear_combination.hpp>

#include "arch/async_copy.hpp"
#include "kernels/common/divisor.hpp"

namespace oblong::detail {

/// Subtensors cut an index of `whole` values into ranges of `extent`.
struct SubtensorSide {
  Index whole, stride;
  int extent, cell_step;
};

/// The extents of one subtensor, which at an edge are less than its sides'.
struct SubtensorCounts {
  int first, second, third;

  /// 1 for the side after the third. Shifts spare a GPU the branches.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int of(int side) const {
    const std::uint64_t all = std::uint64_t{static_cast<unsigned>(third | 1 << 16)} << 32 |
                              static_cast<unsigned>(first | second << 16);
    return static_cast<int>(all >> 16 * side & 0xffff);
  }
};

/// Each thread keeps its place in a plane of contiguous segments, and steps from plane to plane.
template <class Scalar>
class Subtensor {
 public:
  static constexpr int widest = 16 / sizeof(Scalar);

  Subtensor() = default;

  /// `data` is the array's first element. The subtensor starts at a multiple of 16 bytes in shared
  /// memory.
  Subtensor(const Scalar* data, const std::array<SubtensorSide, 3>& sides, int threads) {
    std::array<int, 3> order{0, 1, 2};
    std::stable_sort(order.begin(), order.end(),
                     [&](int x, int y) { return sides[x].stride < sides[y].stride; });
    std::array<int, 3> extents{1, 1, 1};
    int level = -1;
    bool whole = false;
    Index offsets = 0;  // whose lowest bit limits the alignment of a segment
    for (const int number : order) {
      const SubtensorSide& side = sides[number];
      if (side.extent < side.whole) offsets |= side.extent * side.stride;
      if (side.extent == 1) continue;
      const bool continues = whole && side.stride == extents[level] * levels_[level].stride &&
                             side.cell_step == extents[level] * levels_[level].cell_step;
      if (!continues) levels_[++level] = {side.stride, side.cell_step};
      if (!continues && level > 0) offsets |= side.stride | side.cell_step;
      levels_[level].side = number;
      levels_[level].unit = extents[level];
      extents[level] *= side.extent;
      whole = side.extent == side.whole;
    }
    wide_ = widest > 1 && levels_[0].stride == 1 && levels_[0].cell_step == 1 &&
            offsets % widest == 0 && reinterpret_cast<std::uintptr_t>(data) % 16 == 0;
    one_segment_ = level < 1;
    segment_ = Divisor(static_cast<int>(ceil_div(extents[0], wide_ ? widest : 1)));
    // Finding a second place in a plane costs a thread as much as several steps.
    if (level == 1 || (segment_.value() * extents[1] > threads && extents[1] > extents[2])) {
      std::swap(levels_[1], levels_[2]);
      extents[1] = extents[2];
    }
    plane_ = Divisor(segment_.value() * extents[1]);
    sweep_ = std::max(1, threads / plane_.value());
  }

  /// Until wait_for_vector_copies, the cells may not have arrived.
  template <int Threads>
  KOKKOS_FORCEINLINE_FUNCTION void start(const Scalar* from, Scalar* cells,
                                         const SubtensorCounts& counts, int rank) const {
    for_each_vector<Threads>(from, cells, counts, rank, [](auto width, auto* memory, auto* cell) {
      start_vector_copy<decltype(width)::value>(cell, memory);
    });
  }

  /// The cells hold the product terms already, so this adds the source terms.
  template <int Threads>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Scalar* cells, Scalar* to,
                                         const LinearCombination<Scalar>& epilogue,
                                         const SubtensorCounts& counts, int rank) const {
    const bool reads = epilogue.reads_source();
    for_each_vector<Threads>(to, cells, counts, rank, [&](auto width, auto* memory, auto* cell) {
      using Values = CopyVector<Scalar, decltype(width)::value>;
      Values values = *reinterpret_cast<const Values*>(cell);
      if (reads) {
        const Values old = *reinterpret_cast<const Values*>(memory);
        OBLONG_UNROLL
        for (int i = 0; i < decltype(width)::value; ++i)
          values.at[i] += epilogue.source_term(old.at[i]);
      }
      stream_vector(memory, values);
    });
  }

 private:
  /// Sides that continue one another. The last of them counts `unit` elements at a time.
  struct Level {
    Index stride = 0;
    int cell_step = 0;
    int side = 3, unit = 1;
  };

  template <int Threads, class Element, class Cell, class Move>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_vector(Element* memory, Cell* cells,
                                                   const SubtensorCounts& counts, int rank,
                                                   const Move& move) const {
    if constexpr (widest > 1) {
      if (wide_) return for_each_vector<Threads, widest>(memory, cells, counts, rank, move);
    }
    for_each_vector<Threads, 1>(memory, cells, counts, rank, move);
  }

  template <int Threads, int Width, class Element, class Cell, class Move>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_vector(Element* memory, Cell* cells,
                                                   const SubtensorCounts& counts, int rank,
                                                   const Move& move) const {
    const auto count = [&](const Level& level) { return level.unit * counts.of(level.side); };
    // Moves every `pace`-th of the next `left` places along a level.
    const auto walk = [&](auto width, Index offset, int cell, const Level& level, int left,
                          int pace) {
      Element* there = memory + offset;
      Cell* here = cells + cell;
      OBLONG_NO_UNROLL
      for (; left > 0; left -= pace, there += pace * level.stride, here += pace * level.cell_step)
        move(width, there, here);
    };
    constexpr std::integral_constant<int, Width> whole;
    constexpr std::integral_constant<int, 1> single;
    const Level along = Width > 1 ? Level{1, 1} : levels_[0];
    const int length = count(levels_[0]);
    if (one_segment_) {
      const int x = rank * Width;
      const int rest = length & -Width;
      walk(whole, x * along.stride, x * along.cell_step, along, rest - x, Threads * Width);
      if (Width > 1) walk(single, rest + rank, rest + rank, along, length - rest - rank, Threads);
      return;
    }
    const int z = plane_.quotient(rank);
    const int planes = z < sweep_ ? count(levels_[2]) - z : 0;
    const int end = planes > 0 ? count(levels_[1]) * segment_.value() : 0;
    OBLONG_NO_UNROLL
    for (int vector = rank - z * plane_.value(); vector < end; vector += Threads) {
      const int y = segment_.quotient(vector);
      const int x = (vector - y * segment_.value()) * Width;
      const Index offset = Index{static_cast<unsigned>(x)} * along.stride +
                           Index{static_cast<unsigned>(y)} * levels_[1].stride +
                           Index{static_cast<unsigned>(z)} * levels_[2].stride;
      const int cell = x * along.cell_step + y * levels_[1].cell_step + z * levels_[2].cell_step;
      if (x + Width <= length) {
        walk(whole, offset, cell, levels_[2], planes, sweep_);
      } else if constexpr (Width > 1) {
        OBLONG_NO_UNROLL
        for (int i = 0; i < length - x; ++i)
          walk(single, offset + i, cell + i, levels_[2], planes, sweep_);
      }
    }
  }

  Level levels_[3];
  Divisor segment_, plane_;  // in vectors
  int sweep_ = 1;            // the planes that a team moves at once
  bool wide_ = false, one_segment_ = false;
};

}  // namespace oblong::detail
