// The one form that every call is lowered to. Plain data, so kernels take it by value.
#pragma once

#include <cstdint>

namespace oblong::detail {

using Index = std::int64_t;

constexpr Index ceil_div(Index x, Index y) { return (x + y - 1) / y; }
constexpr Index round_up(Index x, Index y) { return ceil_div(x, y) * y; }

struct Shape {
  Index m, n, k, batch;
};

constexpr bool is_empty(const Shape& shape) {
  return shape.m == 0 || shape.n == 0 || shape.batch == 0;
}

/// op(A) or op(B), as lines that run along k: the rows of op(A), the columns of op(B).
/// Seen so, the two are alike, and transposing the product swaps them.
template <class Scalar>
struct Input {
  const Scalar* data;
  Index line_stride, k_stride, batch_stride;
  bool conjugate = false;
};

template <class Scalar>
struct Output {
  Scalar* data;
  Index row_stride, col_stride, batch_stride;
};

/// C = alpha A B + beta C for each of a batch. A stride along an extent of 1 is 1 in the direction
/// that kernels prefer to be contiguous, and 0 otherwise.
template <class Scalar>
struct Problem {
  Shape shape;
  Input<Scalar> a, b;
  Output<Scalar> c;
  Scalar alpha, beta;
};

/// A checked call, before its scalar types are put back.
struct Lowered {
  Shape shape;
  Input<void> a, b;
  Output<void> c;
  /// Whether the batch is a second level of k: its products all add up to one C.
  bool adds_batch = false;
};

/// Which elements of a block take the sum with their row and column swapped.
enum class Mirror { none, lower, all };

/// Sums in workspace, and the block of C that they are for.
struct Writeback {
  Index rows, cols;
  Output<void> sums, c;
  Mirror mirror = Mirror::none;
  /// Whether a mirrored sum is conjugated, and the diagonal real.
  bool hermitian = false;
};

/// Some of an input, to be copied to workspace in the type of the sums. Its indices are in the
/// order of their strides, and the copy's first is contiguous.
struct Widening {
  bool of_b;
  const void* from;
  void* to;
  Index extents[3], from_strides[3], to_strides[3];
};

/// What the generic kernels' threads sum: squares of C from memory or, on a GPU, a team's tile
/// through shared memory, or dot products.
enum class GenericWay { squares, tiles, dots };

/// The sides of a square and of a tile, and the threads of a team.
inline constexpr int generic_side = 4, generic_tile = 64, generic_threads = 256;
/// A team's tiles take this much shared memory, and one sum more.
inline constexpr int generic_scratch_bytes = 32768;
/// In bytes: wider sums would not fit a team's registers and shared memory.
inline constexpr int widest_team_sum = 16;

}  // namespace oblong::detail
