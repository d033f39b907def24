#include "problem/steps.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "problem/even_size.hpp"
#include "problem/refuse.hpp"

namespace oblong::detail {
namespace {

using Use = std::function<void(const Step&)>;

// Calls `use(input, output, last)` with the offsets at each iteration of the loops.
template <class UseOffsets>
void for_each_iteration(const PerIndex<Pair>& loops, const UseOffsets& use) {
  Index iterations = 1;
  for (const Pair& loop : loops) iterations *= loop.extent;
  for (Index iteration = 0; iteration < iterations; ++iteration) {
    Index input = 0;
    Index output = 0;
    Index rest = iteration;
    for (const Pair& loop : loops) {
      input += rest % loop.extent * loop.input;
      output += rest % loop.extent * loop.output;
      rest /= loop.extent;
    }
    use(input, output, iteration + 1 == iterations);
  }
}

Step staged(Lowered block, bool down) {
  const Output<void> c = block.c;
  const auto& [m, n, k, batch] = block.shape;
  block.c = down ? Output<void>{nullptr, 1, m, 0} : Output<void>{nullptr, n, 1, 0};
  return {block, Target::staged, false, 1, {{m, n, block.c, c}}};
}

// The last iteration writes the sums back.
void add_up(const Call& call, const Step& first, const PerIndex<Pair>& loops, const Use& use) {
  Step step = first;
  for_each_iteration(loops, [&](Index input, Index /*output*/, bool last) {
    step.product.a.data = advanced(first.product.a.data, input, call.a);
    step.product.b.data = advanced(first.product.b.data, input, call.b);
    step.writeback_count = last ? first.writeback_count : 0;
    use(step);
    step.adds = true;
  });
}

// Only the blocks on and above the diagonal are multiplied.
void gram_steps(const Call& call, const Nest& nest, Index most_sums, const Use& use) {
  const Lowered& whole = nest.product;
  const Index n = whole.shape.n;
  const Index side = block_size(n, static_cast<Index>(std::sqrt(static_cast<double>(most_sums))));
  for (Index row = 0; row < n; row += side) {
    for (Index col = row; col < n; col += side) {
      const Range down = range_from(row, side, n);
      const Range across = range_from(col, side, n);
      // By rows, since transposing would swap the triangles.
      Step step = staged(block_of(call, whole, down, across), false);
      step.upper_only = row == col;
      Writeback& upper = step.writebacks[0];
      upper.hermitian = whole.a.conjugate != whole.b.conjugate;
      if (row == col) {
        upper.mirror = Mirror::lower;
      } else {
        const Lowered lower = block_of(call, whole, across, down);
        step.writebacks[step.writeback_count++] = {lower.shape.m, lower.shape.n, upper.sums,
                                                   lower.c,       Mirror::all,   upper.hermitian};
      }
      add_up(call, step, nest.loops, use);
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
  if (n > k) use(Step{block_of(call, whole, {0, m}, {k, n - k})});
  const Index height = block_size(m, most_sums / shared);
  for (Index row = 0; row < m; row += height) {
    use(staged(block_of(call, whole, range_from(row, height, m), {0, shared}), runs_down(whole.c)));
  }
}

}  // namespace

Index block_size(Index extent, Index most) {
  const Index tile = most >= 128 ? 128 : 1;
  return even_size(extent, most / tile * tile, tile);
}

Lowered block_of(const Call& call, Lowered product, const Range& rows, const Range& cols) {
  product.shape.m = rows.count;
  product.shape.n = cols.count;
  product.a.data = advanced(product.a.data, rows.first * product.a.line_stride, call.a);
  product.b.data = advanced(product.b.data, cols.first * product.b.line_stride, call.b);
  Output<void>& c = product.c;
  c.data = advanced(c.data, rows.first * c.row_stride + cols.first * c.col_stride, call.c);
  return product;
}

void for_each_step(const Call& call, const Nest& nest, const Use& use) {
  if (is_staged(call.operation)) {
    const Index most_sums = most_staged_bytes / static_cast<Index>(call.sum_bytes);
    return is_gram(call.operation) ? gram_steps(call, nest, most_sums, use)
                                   : in_place_steps(call, nest.product, most_sums, use);
  }
  for_each_iteration(nest.loops, [&](Index input, Index output, bool /*last*/) {
    Lowered product = nest.product;
    if (product.shape.k > 0) product.a.data = advanced(product.a.data, input, call.a);
    product.c.data = advanced(product.c.data, output, call.c);
    use(Step{product});
  });
}

}  // namespace oblong::detail
