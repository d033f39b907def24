// The sizes of the small-batch kernel, shared with the planner. A subtensor is the part of an
// operand that a team has in shared memory: some lines, of some matrices, by some values of k.
#pragma once

#include <iterator>

#include "plan/decomposition.hpp"

namespace oblong::detail {

/// Each thread sums `rows` x `cols` elements of one matrix. Larger teams, and squares of 8 x 8,
/// gain nothing.
struct BatchConfig {
  int threads, per_multiprocessor, rows, cols;
};

inline constexpr BatchConfig batch_configs[] = {
    {256, 3, 4, 4}, {128, 5, 5, 5}, {128, 4, 4, 8}, {128, 4, 6, 6}, {128, 3, 7, 7}};

/// Complex sums would not fit the registers of the others, and a host has no use for them.
constexpr int batch_config_count(bool host, ScalarKind scalar) {
  return host || is_complex_kind(scalar) ? 1 : std::size(batch_configs);
}

/// A host's teams have less scratch than CUDA's have shared memory.
constexpr int batch_shared_bytes(bool host) { return host ? 32000 : 40000; }

constexpr Resources batch_resources(bool host, const BatchConfig& team, ScalarKind scalar) {
  return {team.threads, static_cast<int>(round_up(batch_shared_bytes(host), 128)),
          is_complex_kind(scalar) ? (team.per_multiprocessor + 1) / 2 : team.per_multiprocessor};
}

/// Of teams that each take the same block of so many matrices.
constexpr TileGrid batch_grid(Shape shape, const Blocking& block, int matrices) {
  shape.batch = ceil_div(shape.batch, matrices);
  return {shape, block};
}

/// A float sum adds up chunks of this depth at most, and this many terms in all.
inline constexpr int deepest_chunk = 64, deepest_small_batch = 1024;

/// What is next to an element in global and so in shared memory. C's lines are its rows. A shared
/// input is one matrix for the whole batch.
struct SubtensorOrder {
  bool along_k = true, along_batch = false, shared = false;
};

struct SubtensorLayout {
  int matrix_step, line_step, k_step, cells;
};

/// Distances of an even number of 16 bytes would meet in a few banks.
constexpr int padded(int cells, int scalar_bytes) {
  return cells * scalar_bytes % 32 == 0 ? cells + 16 / scalar_bytes : cells;
}

/// The next subtensor starts aligned.
constexpr SubtensorLayout lay_out_subtensor(const SubtensorOrder& order, int matrices, int lines,
                                            int depth, int scalar_bytes) {
  const auto aligned = [](int cells) { return static_cast<int>(round_up(cells, 4)); };
  if (order.along_batch && !order.shared) {
    const int plane = (matrices * scalar_bytes < 128 ? lines | 1 : lines) * matrices;
    return {1, matrices, plane, aligned(depth * plane)};
  }
  const int segment = order.along_k ? depth : lines;
  const int pitch = segment < 8 ? segment : padded(segment, scalar_bytes);
  const int matrix = padded((order.along_k ? lines : depth) * pitch, scalar_bytes);
  return {order.shared ? 0 : matrix, order.along_k ? pitch : 1, order.along_k ? 1 : pitch,
          aligned(order.shared ? matrix : matrices * matrix)};
}

}  // namespace oblong::detail
