// One product to measure: a row of a shape file.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "measure/types.hpp"

namespace oblong::bench {

struct Shape {
  std::string name, suite;
  std::string type = "float";
  std::string layout = "right";
  std::string op = "NN";
  std::int64_t m = 0, n = 0, k = 0, batch = 1;
  double beta = 0;
  /// If not 0, the value put in every 32 x 32 block of A and of B.
  double tiny = 0;
  /// How often an application made this call, or 0 if unknown.
  std::int64_t calls = 0;
  /// oblong's call: gemm, gemv, gram, in_place, mode_product, mode_gram, team or variable, or a
  /// block call.
  std::string call = "gemm";
  /// Of a batch: contiguous, or interleaved if its index is the fastest.
  std::string order = "contiguous";
  /// The input that is one matrix for the whole batch: none, a or b.
  std::string shared = "none";
  /// If not 0, the MPI call on that many ranks, each of which holds k values of the inner
  /// dimension.
  int ranks = 0;
  /// Of a `variable` batch, unless all its products are m x n x k; see sides.hpp.
  std::vector<int> sides = {};
};

/// As Shape::ranks: a row for each of 1, 2, 4 and so on, and one for all the ranks of the run.
inline constexpr int scan_ranks = -1;

inline constexpr std::array shape_columns{"name", "suite", "type",   "layout", "op",   "m",
                                          "n",    "k",     "batch",  "beta",   "tiny", "calls",
                                          "call", "order", "shared", "ranks",  "sides"};
/// That many, at the start, hold the user's own words.
inline constexpr std::size_t free_text_columns = 2;
/// A shape as text, in the order of shape_columns.
using ShapeCells = std::array<std::string, shape_columns.size()>;

/// Empty cells take their defaults, except m, n and k.
/// \throws std::invalid_argument, naming the column and the value.
Shape parse_shape(const ShapeCells& cells);
ShapeCells cells_of(const Shape& shape);
/// The cells that say what is timed: all but the name, the suite and the number of calls.
ShapeCells product_of(Shape shape);

/// These three are of the type of the sums.
inline bool is_complex(const Shape& shape) {
  return shape.type.find("cfloat") != std::string::npos ||
         shape.type.find("cdouble") != std::string::npos;
}
inline bool is_double(const Shape& shape) { return shape.type.find("double") != std::string::npos; }
inline int scalar_bytes(const Shape& shape) {
  return (is_double(shape) ? 8 : 4) * (is_complex(shape) ? 2 : 1);
}
/// Whether some operand holds another type than the sums have.
inline bool is_mixed(const Shape& shape) {
  const auto [a, b, c, sum] = kinds_in(shape.type);
  return a != sum || b != sum || c != sum;
}
inline bool has_16_bit_inputs(const Shape& shape) {
  const Kinds kinds = kinds_in(shape.type);
  return is_16_bit(kinds.a) && is_16_bit(kinds.b);
}
inline bool is_variable(const Shape& shape) { return shape.call == "variable"; }
/// The m, n and k of one product of its batch.
std::array<std::int64_t, 3> sides_of(const Shape& shape, std::int64_t product);
inline bool is_distributed(const Shape& shape) { return shape.ranks != 0; }
inline bool is_gram(const Shape& shape) {
  return shape.call == "gram" || shape.call == "mode_gram";
}
/// Whether it updates or orthonormalizes a block W of m x n against a basis V of m x k.
inline bool is_block_call(const Shape& shape) {
  return shape.call == "update_and_project" || shape.call == "update_only" ||
         shape.call == "orthonormalize";
}
/// How often the call must go through its operands.
inline int passes(const Shape& shape) { return shape.call == "orthonormalize" ? 3 : 1; }
/// The matrices in input a or b, or in c. Those of mode_gram add up to one.
inline std::int64_t count_of(const Shape& shape, const std::string& operand) {
  return shape.shared == operand || (operand == "c" && is_gram(shape)) ? 1 : shape.batch;
}
/// Whether the batch has the last index of a View in the shape's layout, or the first.
inline bool has_batch_last(const Shape& shape) {
  return (shape.layout == "left") == (shape.order == "contiguous");
}

/// Whether it is one matrix product: no batch, or one that continues the index which the input that
/// is not shared has in common with C.
inline bool is_one_product(const Shape& shape) {
  const bool more_columns = has_batch_last(shape);
  return shape.batch == 1 ||
         (shape.shared == (more_columns ? "a" : "b") && shape.op[more_columns ? 1 : 0] == 'N');
}

std::string extents_of(const Shape& shape);
/// Extents, modes, layout and scalar.
std::string problem_of(const Shape& shape);
/// Real ones: a complex multiply-add is eight, or four with a real factor. A Gram matrix needs one
/// triangle only.
double operations(const Shape& shape);
/// Each input read once and C written once; with a beta, read once too.
/// A block call reads V and W in each pass, and writes W in each update.
double least_bytes(const Shape& shape);
/// The memory that the operands lie in.
double operand_bytes(const Shape& shape);

}  // namespace oblong::bench
