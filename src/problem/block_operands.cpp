#include "problem/block_operands.hpp"

#include <string>

#include "problem/checks.hpp"
#include "problem/refuse.hpp"

namespace oblong::detail {
namespace {

Submatrix matrix_of(const Grid& grid) {
  const Axis& rows = grid.axes[0];
  const Axis& cols = grid.axes[1];
  return {const_cast<void*>(grid.data),
          rows.extent,
          cols.extent,
          rows.stride,
          cols.stride,
          grid.element_bytes};
}

void check_extents(const Call& call, const char* role, const Submatrix& matrix, Index rows,
                   Index cols) {
  if (matrix.rows == rows && matrix.cols == cols) return;
  const auto text = [](Index down, Index across) {
    return std::to_string(down) + " x " + std::to_string(across);
  };
  refuse(call,
         role + (" is " + text(matrix.rows, matrix.cols)) + " but must be " + text(rows, cols));
}

}  // namespace

BlockOperands checked_block_operands(const Call& call) {
  const bool factors = call.operation == Operation::orthonormalize;
  const PerIndex<const Operand*> operands = operands_of(call);
  enum { v, w, c, r, last };
  PerIndex<Grid> grids;
  for (int i = v; i <= last; ++i) {
    const int rank = factors && i == last ? 0 : 2;
    check_rank(call, *operands[i], rank, rank);
    grids.add(checked_grid(call, *operands[i]));
  }
  BlockOperands block{matrix_of(grids[v]),
                      matrix_of(grids[w]),
                      matrix_of(grids[c]),
                      matrix_of(grids[r]),
                      {},
                      nullptr};
  if (factors) {
    block.status = static_cast<int*>(const_cast<void*>(grids[last].data));
  } else {
    block.g = matrix_of(grids[last]);
  }

  const Index j = block.v.cols;
  const Index s = block.w.cols;
  // Without a basis, default-made Views will do for V and C.
  if (j == 0) block.v.rows = block.w.rows;
  if (j == 0 && block.c.rows == 0) block.c.cols = s;
  if (block.v.rows != block.w.rows) {
    refuse(call, "V has " + std::to_string(block.v.rows) + " rows but W has " +
                     std::to_string(block.w.rows));
  }
  check_extents(call, "C", block.c, j, s);
  check_extents(call, "R", block.r, s, s);
  if (block.g.rows > 0) check_extents(call, "G", block.g, j + s, s);

  for (int i = v; i <= last; ++i) check_data(call, *operands[i], grids[i]);
  for (int i = w; i <= last; ++i) {
    if (!factors && (i == c || i == r)) continue;
    check_apart_from_itself(call, *operands[i], grids[i]);
    for (int other = v; other <= last; ++other) {
      if (other != i) check_apart(call, *operands[i], grids[i], *operands[other], grids[other]);
    }
  }
  return block;
}

}  // namespace oblong::detail
