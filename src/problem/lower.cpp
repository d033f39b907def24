#include "problem/lower.hpp"

#include <string>
#include <utility>

#include "problem/checks.hpp"
#include "problem/refuse.hpp"

namespace oblong::detail {
namespace {

using std::to_string;

// A matrix, or a batch of them.
struct Matrices {
  Axis rows, cols, batch{1, 0};
};

Matrices matrices_of(const Call& call, Grid grid, bool transposes) {
  const Axis batch =
      grid.axes.size() == 3 ? grid.axes.take(static_cast<int>(call.index)) : Axis{1, 0};
  return {grid.axes[transposes ? 1 : 0], grid.axes[transposes ? 0 : 1], batch};
}

void check_square(const Call& call, Index side, const Matrices& c) {
  if (c.rows.extent == side && c.cols.extent == side) return;
  refuse(call, "the product is " + to_string(side) + " x " + to_string(side) + " but " +
                   call.c.role + " is " + to_string(c.rows.extent) + " x " +
                   to_string(c.cols.extent));
}

void check_extents(const Call& call, const Matrices& a, const Matrices& b, const Matrices& c) {
  if (call.operation == Operation::gram) check_square(call, a.rows.extent, c);
  if (a.cols.extent != b.rows.extent) {
    refuse(call, "op(A) has " + to_string(a.cols.extent) + " columns but op(B) has " +
                     to_string(b.rows.extent) + " rows");
  }
  if (a.rows.extent != c.rows.extent) {
    refuse(call,
           "op(A) has " + to_string(a.rows.extent) + " rows but C has " + to_string(c.rows.extent));
  }
  if (b.cols.extent != c.cols.extent) {
    refuse(call, "op(B) has " + to_string(b.cols.extent) + " columns but C has " +
                     to_string(c.cols.extent));
  }
  for (const auto& [operand, x] : {std::pair(&call.a, &a), std::pair(&call.b, &b)}) {
    if (operand->rank == 2 || x->batch.extent == c.batch.extent) continue;
    refuse(call, operand->role + (" has " + to_string(x->batch.extent)) + " matrices but C has " +
                     to_string(c.batch.extent));
  }
}

// V's first columns, of which Q asks for `count`.
Grid first_columns(const Call& call, Grid v, Index count, const char* of_q) {
  if (count > v.axes[1].extent) {
    refuse(call, "op(Q) has " + to_string(count) + " " + of_q + " but V has only " +
                     to_string(v.axes[1].extent) + " columns");
  }
  v.axes[1] = {count, count > 1 ? v.axes[1].stride : 0};
  return v;
}

// What is left to check once the extents agree.
void check_memory(const Call& call, const Grid& a, const Grid& b, const Grid& c,
                  bool reads_inputs) {
  if (call.operation != Operation::in_place) check_apart_from_itself(call, call.c, c);
  check_data(call, call.c, c);
  if (call.operation != Operation::in_place) check_apart(call, call.c, c, call.a, a);
  check_apart(call, call.c, c, call.b, b);
  if (reads_inputs && !is_empty(c)) {
    check_data(call, call.a, a);
    check_data(call, call.b, b);
  }
}

Index stride_or_unit(const Axis& axis) { return axis.extent == 1 ? 1 : axis.stride; }

Lowered product_of(const Call& call, const Matrices& a, const Matrices& b, const Matrices& c,
                   bool reads_inputs) {
  return {{c.rows.extent, c.cols.extent, reads_inputs ? a.cols.extent : 0, c.batch.extent},
          {call.a.data, a.rows.stride, stride_or_unit(a.cols), a.batch.stride,
           mode_of(*call.mode_a) == 'C'},
          {call.b.data, b.cols.stride, stride_or_unit(b.rows), b.batch.stride,
           mode_of(*call.mode_b) == 'C'},
          {const_cast<void*>(call.c.data), c.rows.stride, stride_or_unit(c.cols), c.batch.stride}};
}

double elements_of(const Matrices& x) {
  return static_cast<double>(x.rows.extent) * static_cast<double>(x.cols.extent);
}

// With one matrix for the whole batch, the batch is just more lines of the other input.
void fold(const Matrices& shared, Axis& lines, Axis& input_batch, Axis& output_lines,
          Axis& output_batch) {
  const auto [inner, outer, rest] =
      lines_and_batch({{lines.extent, lines.stride, output_lines.stride},
                       {output_batch.extent, input_batch.stride, output_batch.stride}},
                      elements_of(shared));
  lines = {inner.extent, inner.input};
  output_lines = {inner.extent, inner.output};
  input_batch = {outer.extent, outer.input};
  output_batch = {outer.extent, outer.output};
}

Nest lower_matrices(const Call& call, Grid in_a, const Grid& in_b, Grid out, bool reads_inputs) {
  const bool batched = call.operation == Operation::batched;
  check_rank(call, call.a, 2, batched ? 3 : 2);
  check_rank(call, call.b, 2, batched ? 3 : 2);
  check_rank(call, call.c, batched ? 3 : 2, batched ? 3 : 2);
  const bool transposes_a = is_transposing(call, call.a, call.mode_a);
  Matrices b = matrices_of(call, in_b, is_transposing(call, call.b, call.mode_b));
  if (call.operation == Operation::in_place) {
    // All of V, since the columns that are only kept must not change either.
    if (b.cols.extent > 0) check_apart_from_itself(call, call.c, out);
    in_a = first_columns(call, in_a, b.rows.extent, "rows");
    out = first_columns(call, out, b.cols.extent, "columns");
  }
  Matrices a = matrices_of(call, in_a, transposes_a);
  Matrices c = matrices_of(call, out, false);
  check_extents(call, a, b, c);
  check_memory(call, in_a, in_b, out, reads_inputs);
  if (c.batch.extent > 1 && !is_empty(out)) {
    if (b.batch.stride == 0) {
      fold(b, a.rows, a.batch, c.rows, c.batch);
    } else if (a.batch.stride == 0) {
      fold(a, b.cols, b.batch, c.cols, c.batch);
    }
  }
  return {product_of(call, a, b, c, reads_inputs), {}};
}

Nest lower_gemv(const Call& call, const Grid& in_a, const Grid& x, const Grid& y,
                bool reads_inputs) {
  check_rank(call, call.a, 2, 2);
  check_rank(call, call.b, 1, 1);
  check_rank(call, call.c, 1, 1);
  const Matrices a = matrices_of(call, in_a, is_transposing(call, call.a, call.mode_a));
  const auto as_column = [&](const Operand& vector, const Grid& grid, Index wanted,
                             const char* unit) {
    if (grid.axes[0].extent != wanted) {
      refuse(call, "op(A) has " + to_string(wanted) + unit + " but " + vector.role + " has " +
                       to_string(grid.axes[0].extent) + " elements");
    }
    return Matrices{grid.axes[0], {1, 0}};
  };
  const Matrices b = as_column(call.b, x, a.cols.extent, " columns");
  const Matrices c = as_column(call.c, y, a.rows.extent, " rows");
  check_memory(call, in_a, x, y, reads_inputs);
  return {product_of(call, a, b, c, reads_inputs), {}};
}

Axis mode_axis(const Call& call, const Grid& tensor) {
  if (call.index < 0 || call.index >= tensor.axes.size()) {
    refuse(call, "the mode is " + to_string(call.index) + " but X has rank " +
                     to_string(tensor.axes.size()));
  }
  return tensor.axes[static_cast<int>(call.index)];
}

// X's other indices are the rows of A and the batch, and B is op(U)'.
Nest lower_mode_product(const Call& call, const Grid& x, const Grid& u, const Grid& y,
                        bool reads_inputs) {
  check_rank(call, call.b, 2, 2);
  check_rank(call, call.c, call.a.rank, call.a.rank);
  const Matrices b = matrices_of(call, u, !is_transposing(call, call.b, call.mode_b));
  const Axis i = mode_axis(call, x);
  const Axis j = mode_axis(call, y);
  const auto check_extent = [&](const Operand& tensor, Index index, const char* other, Index wanted,
                                const char* unit) {
    if (static_cast<Index>(tensor.extents[index]) == wanted) return;
    refuse(call, tensor.role + (" has extent " + to_string(tensor.extents[index])) + " at index " +
                     to_string(index) + " but " + other + " has " + to_string(wanted) + unit);
  };
  check_extent(call.a, call.index, "op(U)", b.rows.extent, " columns");
  check_extent(call.c, call.index, "op(U)", b.cols.extent, " rows");
  PerIndex<Pair> others;
  for (int index = 0; index < x.axes.size(); ++index) {
    if (index == call.index) continue;
    check_extent(call.c, index, "X", x.axes[index].extent, "");
    others.add({x.axes[index].extent, x.axes[index].stride, y.axes[index].stride});
  }
  check_memory(call, x, u, y, reads_inputs);
  if (is_empty(y)) return {};
  const auto [rows, batch, rest] = lines_and_batch(others, elements_of(b));
  return {product_of(call, {{rows.extent, rows.input}, i, {batch.extent, batch.input}}, b,
                     {{rows.extent, rows.output}, j, {batch.extent, batch.output}}, reads_inputs),
          rest};
}

// X's other indices are the levels of k.
Nest lower_mode_gram(const Call& call, const Grid& x, const Grid& g, bool reads_inputs) {
  check_rank(call, call.c, 2, 2);
  const Axis lines = mode_axis(call, x);
  const Matrices c = matrices_of(call, g, false);
  check_square(call, lines.extent, c);
  check_memory(call, x, x, g, reads_inputs);
  const bool has_terms = reads_inputs && !is_empty(x);
  PerIndex<Pair> others;
  for (int index = 0; has_terms && index < x.axes.size(); ++index) {
    if (index != call.index) others.add({x.axes[index].extent, x.axes[index].stride, 0});
  }
  const auto [inner, outer, rest] = levels_of(others);
  const Axis k{inner.extent, inner.input};
  const Axis segments{outer.extent, outer.input};
  Nest nest{product_of(call, {lines, k, segments}, {k, lines, segments}, c, has_terms), rest};
  nest.product.shape.batch = segments.extent;
  nest.product.adds_batch = segments.extent > 1;
  return nest;
}

}  // namespace

Nest lower(const Call& call, bool reads_inputs) {
  if (call.unfit.name != nullptr) refuse(call, cause_of(call.unfit));
  const Grid a = checked_grid(call, call.a);
  const Grid b = checked_grid(call, call.b);
  const Grid c = checked_grid(call, call.c);
  if (call.operation == Operation::mode_product)
    return lower_mode_product(call, a, b, c, reads_inputs);
  if (call.operation == Operation::mode_gram) return lower_mode_gram(call, a, c, reads_inputs);
  if (call.operation == Operation::gemv) return lower_gemv(call, a, b, c, reads_inputs);
  return lower_matrices(call, a, b, c, reads_inputs);
}

Lowered lower_unchecked(const Call& call, bool reads_inputs) {
  const auto as_given = [](const Operand& x, const char* mode) {
    const auto axis = [&](int i) {
      return Axis{static_cast<Index>(x.extents[i]), static_cast<Index>(x.strides[i])};
    };
    return mode_of(*mode) == 'N' ? Matrices{axis(0), axis(1)} : Matrices{axis(1), axis(0)};
  };
  return product_of(call, as_given(call.a, call.mode_a), as_given(call.b, call.mode_b),
                    as_given(call.c, "N"), reads_inputs);
}

}  // namespace oblong::detail
