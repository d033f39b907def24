#include "problem/steps.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "problem/lower.hpp"
#include "problem/refuse.hpp"

namespace oblong::detail {
namespace {

using Use = std::function<void(const Step&)>;

struct Range {
  Index first, count;
};

// The size of the fewest blocks of at most `most` that cover `extent`, in whole tiles if possible.
Index even_size(Index extent, Index most) {
  const Index tile = most >= 128 ? 128 : 1;
  return std::min(extent, round_up(ceil_div(extent, ceil_div(extent, most / tile * tile)), tile));
}

Range range_from(Index first, Index size, Index extent) {
  return {first, std::min(size, extent - first)};
}

const void* advanced(const void* data, Index elements, const Operand& operand) {
  return static_cast<const char*>(data) + elements * static_cast<Index>(operand.element_bytes);
}

Lowered block_of(const Call& call, Lowered product, const Range& rows, const Range& cols) {
  product.shape.m = rows.count;
  product.shape.n = cols.count;
  product.a.data = advanced(product.a.data, rows.first * product.a.line_stride, call.a);
  product.b.data = advanced(product.b.data, cols.first * product.b.line_stride, call.b);
  Output<void>& c = product.c;
  c.data = const_cast<void*>(
      advanced(c.data, rows.first * c.row_stride + cols.first * c.col_stride, call.c));
  return product;
}

// The sums lie as C does.
Step staged(const Call& call, Lowered block) {
  const Output<void> c = block.c;
  const auto& [m, n, k, batch] = block.shape;
  block.c = runs_down(c) ? Output<void>{nullptr, 1, m, 0} : Output<void>{nullptr, n, 1, 0};
  return {oriented(call, block), 1, {{m, n, block.c, c}}};
}

// Only the blocks on and above the diagonal are multiplied.
void gram_steps(const Call& call, const Lowered& whole, Index most_sums, const Use& use) {
  const Index n = whole.shape.n;
  const Index side = even_size(n, static_cast<Index>(std::sqrt(static_cast<double>(most_sums))));
  for (Index row = 0; row < n; row += side) {
    for (Index col = row; col < n; col += side) {
      const Range down = range_from(row, side, n);
      const Range across = range_from(col, side, n);
      Step step = staged(call, block_of(call, whole, down, across));
      Handover& upper = step.handovers[0];
      upper.hermitian = whole.a.conjugate != whole.b.conjugate;
      if (row == col) {
        upper.mirror = Mirror::lower;
      } else {
        const Lowered lower = block_of(call, whole, across, down);
        step.handovers[step.handover_count++] = {lower.shape.m, lower.shape.n, upper.sums,
                                                 lower.c,       Mirror::all,   upper.hermitian};
      }
      use(step);
    }
  }
}

// Columns from k on are no input, so they go first and need no workspace.
void in_place_steps(const Call& call, const Lowered& whole, Index most_sums, const Use& use) {
  const auto& [m, n, k, batch] = whole.shape;
  const Index shared = std::min(n, k);
  if (shared > most_sums) {
    refuse(call, "the workspace cannot hold one row of " + std::to_string(shared) + " sums");
  }
  if (n > k) use(Step{oriented(call, block_of(call, whole, {0, m}, {k, n - k}))});
  const Index height = even_size(m, most_sums / shared);
  for (Index row = 0; row < m; row += height) {
    use(staged(call, block_of(call, whole, range_from(row, height, m), {0, shared})));
  }
}

}  // namespace

void for_each_step(const Call& call, const Lowered& whole, const Use& use) {
  const Index most_sums = most_staged_bytes / static_cast<Index>(call.sum_bytes);
  (call.operation == Operation::gram ? gram_steps : in_place_steps)(call, whole, most_sums, use);
}

}  // namespace oblong::detail
