// The generic kernel for a GPU and a long k: a team takes a tile of C, and moves A and B through
// shared memory. On a small tile, k is partitioned so that the threads left over have work.
#pragma once

#include <oblong/detail/generic.hpp>

namespace oblong::detail {

template <class Sum, class A, class B, class C>
struct GenericTiles {
  static constexpr int side = generic_side, threads = generic_threads;
  static_assert(threads * side * side == generic_tile * generic_tile);
  static constexpr int teams_per_multiprocessor = 2;
  static constexpr int cells = generic_scratch_bytes / sizeof(Sum);

  Generic<Sum, A, B, C> kernel;

  /// Some lines of an operand, in shared memory line after line.
  struct SharedTile {
    Sum* cells;
    Index first_line;
    int lines, pitch;
    /// A thread's lines are this far apart, so that neighbouring threads read different banks.
    int squares = (lines + side - 1) / side;

    template <class Element>
    KOKKOS_FUNCTION void load(const Input<void>& input, Index first_k, int depth, int rank) const {
      const bool along_k = input.k_stride < input.line_stride;
      const auto segment = static_cast<unsigned>(along_k ? depth : lines);
      const auto count = static_cast<unsigned>(lines * depth);
      // A batch's loads come before its stores, so that their latencies overlap.
      constexpr int batch = 4;
      for (unsigned first = rank; first < count; first += batch * threads) {
        Sum values[batch];
        unsigned places[batch];
        for (int i = 0; i < batch; ++i) {
          const unsigned at = first + i * threads < count ? first + i * threads : first;
          const unsigned line = along_k ? at / segment : at % segment;
          const unsigned k = along_k ? at % segment : at / segment;
          values[i] = load_as<Sum, Element>(input, first_line + line, first_k + k);
          places[i] = line * pitch + k;
        }
        for (int i = 0; i < batch; ++i) cells[places[i]] = values[i];
      }
    }

    /// Lines beyond the edge repeat the first; their sums are never stored.
    [[nodiscard]] KOKKOS_FUNCTION const Sum* line(int square, int i) const {
      return cells + (square + i * squares < lines ? square + i * squares : 0) * pitch;
    }
  };

  template <class Member>
  KOKKOS_FUNCTION void multiply(const Member& team, int number) const {
    const Lowered& product = kernel.job.product;
    const auto& [m, n, k, batch] = product.shape;
    const Index down = (m - 1) / generic_tile + 1;
    const Index tiles = down * ((n - 1) / generic_tile + 1);
    const Index row = number % tiles % down * generic_tile;
    const Index col = number % tiles / down * generic_tile;
    const Index slice = number / tiles;
    const int rows = m - row < generic_tile ? static_cast<int>(m - row) : generic_tile;
    const int cols = n - col < generic_tile ? static_cast<int>(n - col) : generic_tile;
    const int depth = (cells / (rows + cols) - 1) / 8 * 8;

    Sum* smem = shared_cells<Sum>(team, cells);
    const SharedTile a{smem, row, rows, depth + 1};
    const SharedTile b{smem + rows * a.pitch, col, cols, a.pitch};
    const int rank = team.team_rank();
    const int squares = a.squares * b.squares;
    const int k_partitions = threads / squares;
    const int partition = rank / squares;
    const int square_down = rank % a.squares;
    const int square_across = rank % squares / a.squares;

    Total<Sum> totals[side * side] = {};
    const Index end = kernel.first_k(slice + 1);
    for (Index first = kernel.first_k(slice); first < end; first += depth) {
      const int here = end - first < depth ? static_cast<int>(end - first) : depth;
      a.template load<A>(product.a, first, here, rank);
      b.template load<B>(product.b, first, here, rank);
      team.team_barrier();
      Sum sums[side * side] = {};
      for (int p = partition < k_partitions ? partition : here; p < here; p += k_partitions) {
        OBLONG_UNROLL
        for (int i = 0; i < side * side; ++i) {
          multiply_add(sums[i], a.line(square_down, i / side)[p],
                       b.line(square_across, i % side)[p]);
        }
      }
      OBLONG_UNROLL
      for (int i = 0; i < side * side; ++i) totals[i] += convert<Total<Sum>>(sums[i]);
      team.team_barrier();
    }

    OBLONG_UNROLL
    for (int i = 0; i < side * side; ++i) {
      const int down_by = square_down + i / side * a.squares;
      const int across_by = square_across + i % side * b.squares;
      if (k_partitions > 1) {
        smem[rank] = convert<Sum>(totals[i]);
        team.team_barrier();
        for (int other = 1; partition == 0 && other < k_partitions; ++other)
          totals[i] += convert<Total<Sum>>(smem[rank + other * squares]);
        team.team_barrier();
      }
      if (partition == 0 && down_by < rows && across_by < cols)
        kernel.store(slice, row + down_by, col + across_by, convert<Sum>(totals[i]));
    }
  }
};

}  // namespace oblong::detail
