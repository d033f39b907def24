// The products of many small matrices with plain multiply-adds, for every back end.
#pragma once

#include "arch/reads.hpp"
#include "kernels/batched/sizes.hpp"
#include "kernels/common/subtensor.hpp"

namespace oblong::detail {

/// Which elements of which matrix a lane sums. Its lines are `down` and `across` apart, so that
/// neighbouring lanes read neighbours.
struct BatchLanes {
  Divisor matrices, down, across;
  bool along_batch;

  struct Lane {
    int matrix, row, col;
  };

  /// Spare lanes get a matrix beyond the last.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Lane of(int lane) const {
    const int square = along_batch ? matrices.quotient(lane) : lane;
    const int line = across.quotient(square);
    const int whole = down.quotient(line);
    return {along_batch ? lane - (square - whole) * matrices.value() : whole,
            line - whole * down.value(), square - line * across.value()};
  }
};

/// A host team's only thread plays all lanes.
template <class Scalar, int Rows, int Cols, int Lanes, int Threads>
class FmaSmallBatch {
 public:
  /// `counts` are the matrices, rows and columns of C.
  KOKKOS_FORCEINLINE_FUNCTION FmaSmallBatch(const BatchLanes& lanes, const SubtensorCounts& counts,
                                            const SubtensorLayout& a, const SubtensorLayout& b,
                                            int rank)
      : lanes_(lanes), counts_(counts), a_step_(a.k_step), b_step_(b.k_step), rank_(rank) {
    for (int role = 0; role < roles; ++role) {
      const BatchLanes::Lane lane = lanes_.of(rank_ * roles + role);
      busy_[role] = lane.matrix < counts_.first;
      // Lines beyond the edge repeat the last; their sums are never stored.
      OBLONG_UNROLL
      for (int i = 0; i < Rows; ++i)
        rows_[role][i] = byte_of(a, lane.matrix, lesser(row_of(lane, i), counts_.second - 1));
      OBLONG_UNROLL
      for (int j = 0; j < Cols; ++j)
        cols_[role][j] = byte_of(b, lane.matrix, lesser(col_of(lane, j), counts_.third - 1));
    }
  }

  struct Factor {
    const Scalar* cells;
    bool conjugate;
  };

  KOKKOS_FORCEINLINE_FUNCTION void add(const Factor& a, const Factor& b, int depth) {
    for (int role = 0; role < roles; ++role) {
      if (!busy_[role]) continue;
      const Scalar* from_a = a.cells;
      const Scalar* from_b = b.cells;
      // Single precision is summed a chunk at a time.
      constexpr bool in_chunks = sizeof(RealOf<Scalar>) == sizeof(float);
      Scalar chunk[Rows * Cols] = {};
      Scalar* sums = in_chunks ? chunk : totals_[role];
      OBLONG_NO_UNROLL
      for (int k = 0; k < depth; ++k, from_a += a_step_, from_b += b_step_) {
        Scalar x[Rows];
        OBLONG_UNROLL
        for (int i = 0; i < Rows; ++i)
          x[i] = conjugate_if(a.conjugate, at_byte(from_a, rows_[role][i]));
        OBLONG_UNROLL
        for (int j = 0; j < Cols; ++j) {
          const Scalar y = conjugate_if(b.conjugate, at_byte(from_b, cols_[role][j]));
          OBLONG_UNROLL
          for (int i = 0; i < Rows; ++i) multiply_add(sums[i * Cols + j], x[i], y);
        }
      }
      if constexpr (in_chunks) {
        OBLONG_UNROLL
        for (int i = 0; i < Rows * Cols; ++i) totals_[role][i] += chunk[i];
      }
    }
  }

  /// Finishes the elements of a C with these strides, in global or in shared memory.
  template <class Stride>
  KOKKOS_FORCEINLINE_FUNCTION void finish(Scalar* c, Stride matrix_stride, Stride row_stride,
                                          Stride col_stride,
                                          const LinearCombination<Scalar>& epilogue) const {
    for (int role = 0; role < roles; ++role) {
      const BatchLanes::Lane lane = lanes_.of(rank_ * roles + role);
      if (lane.matrix >= counts_.first) continue;
      Scalar* row =
          c + (lane.matrix * matrix_stride + lane.row * row_stride + lane.col * col_stride);
      const Stride right = lanes_.across.value() * col_stride;
      OBLONG_UNROLL
      for (int i = 0; i < Rows; ++i, row += lanes_.down.value() * row_stride) {
        if (row_of(lane, i) >= counts_.second) break;
        // A row's loads come before its stores, so that their latencies overlap.
        Scalar results[Cols];
        OBLONG_UNROLL
        for (int j = 0; j < Cols; ++j) {
          results[j] = epilogue.product_term(totals_[role][i * Cols + j]);
          if (epilogue.reads_source() && col_of(lane, j) < counts_.third)
            results[j] += epilogue.source_term(row[j * right]);
        }
        OBLONG_UNROLL
        for (int j = 0; j < Cols; ++j) {
          if (col_of(lane, j) < counts_.third) row[j * right] = results[j];
        }
      }
    }
  }

 private:
  static constexpr int roles = Lanes / Threads;

  // In bytes, a GPU adds a lane's offset to the team's within the load.
  KOKKOS_FORCEINLINE_FUNCTION static unsigned byte_of(const SubtensorLayout& layout, int matrix,
                                                      int line) {
    return settled((matrix * layout.matrix_step + line * layout.line_step) * sizeof(Scalar));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int row_of(const BatchLanes::Lane& lane, int i) const {
    return lane.row + i * lanes_.down.value();
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int col_of(const BatchLanes::Lane& lane, int j) const {
    return lane.col + j * lanes_.across.value();
  }

  const BatchLanes& lanes_;
  SubtensorCounts counts_;
  int a_step_, b_step_, rank_;
  bool busy_[roles];
  unsigned rows_[roles][Rows], cols_[roles][Cols];
  Scalar totals_[roles][Rows * Cols] = {};
};

}  // namespace oblong::detail
