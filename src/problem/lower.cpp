#include "problem/lower.hpp"

#include <cctype>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "problem/overlap.hpp"
#include "problem/refuse.hpp"

namespace oblong::detail {
namespace {

using std::to_string;

bool is_transposing(const Call& call, const Operand& operand, const char* mode) {
  const auto subject = [&] { return std::string("the mode of ") + operand.role; };
  if (mode == nullptr) refuse(call, subject() + " is a null pointer");
  const char letter = mode_of(*mode);
  if (letter == 'N' || letter == 'T' || letter == 'C') return letter != 'N';
  const auto byte = static_cast<unsigned char>(*mode);
  const std::string shown =
      std::isprint(byte) != 0 ? std::string{'\'', *mode, '\''} : "byte " + to_string(byte);
  refuse(call, subject() + " is " + shown + ", not N, T or C");
}

std::string strides_of(const Operand& operand) {
  return "strides " + to_string(operand.row_stride) + " and " + to_string(operand.col_stride);
}

// Whether the extents, and the distance in bytes from the first element to the last, fit an Index
// with room to add several of them.
bool span_fits(const Operand& operand) {
  const std::size_t most = std::numeric_limits<Index>::max() / 4 / operand.element_bytes;
  if (operand.rows > most || operand.cols > most) return false;
  if (operand.rows == 0 || operand.cols == 0) return true;
  const auto fits = [most](std::size_t extent, std::size_t stride) {
    return extent == 1 || stride <= most / (extent - 1);
  };
  return fits(operand.rows, operand.row_stride) && fits(operand.cols, operand.col_stride);
}

// The operand's elements, with the strides that mean nothing set to 0.
Grid checked_grid(const Call& call, const Operand& operand) {
  if (!span_fits(operand)) {
    refuse(call,
           std::string("the span of ") + operand.role + " overflows, with " + strides_of(operand));
  }
  const bool empty = operand.rows == 0 || operand.cols == 0;
  const auto axis = [empty](std::size_t extent, std::size_t stride) {
    return Axis{static_cast<Index>(extent), empty || extent == 1 ? 0 : static_cast<Index>(stride)};
  };
  return {operand.data, axis(operand.rows, operand.row_stride),
          axis(operand.cols, operand.col_stride), static_cast<Index>(operand.element_bytes)};
}

Grid transpose(Grid grid) {
  std::swap(grid.rows, grid.cols);
  return grid;
}

void check_extents(const Call& call, const Grid& a, const Grid& b, const Grid& c) {
  if (call.operation == Operation::gram &&
      (c.rows.extent != a.rows.extent || c.cols.extent != a.rows.extent)) {
    refuse(call, "the product is " + to_string(a.rows.extent) + " x " + to_string(a.rows.extent) +
                     " but C is " + to_string(c.rows.extent) + " x " + to_string(c.cols.extent));
  }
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
}

void check_data(const Call& call, const Operand& operand, const Grid& grid) {
  if (!is_empty(grid) && grid.data == nullptr) {
    refuse(call, std::string(operand.role) + " has elements but no data");
  }
}

void check_apart(const Call& call, const Grid& c, const Operand& operand, const Grid& input) {
  if (overlap(input, c))
    refuse(call, call.c.role + (" shares elements with " + std::string(operand.role)));
}

void check_apart_from_itself(const Call& call, const Grid& c) {
  if (overlaps_itself(c))
    refuse(call, call.c.role + (" shares elements with itself, by " + strides_of(call.c)));
}

// V's first columns, of which Q asks for `count`.
Grid first_columns(const Call& call, Grid v, Index count, const char* of_q) {
  if (count > v.cols.extent) {
    refuse(call, "op(Q) has " + to_string(count) + " " + of_q + " but V has only " +
                     to_string(v.cols.extent) + " columns");
  }
  v.cols = {count, count > 1 ? v.cols.stride : 0};
  return v;
}

Index stride_or_unit(const Axis& axis) { return axis.extent == 1 ? 1 : axis.stride; }

Input<void> lines_of(const Grid& grid, const char* mode) {
  return {grid.data, grid.rows.stride, stride_or_unit(grid.cols), 0, mode_of(*mode) == 'C'};
}

}  // namespace

Lowered lower(const Call& call, bool reads_inputs) {
  Grid a = checked_grid(call, call.a);
  Grid b = checked_grid(call, call.b);
  Grid c = checked_grid(call, call.c);
  if (is_transposing(call, call.a, call.mode_a)) a = transpose(a);
  if (is_transposing(call, call.b, call.mode_b)) b = transpose(b);
  if (call.operation == Operation::in_place) {
    // All of V, since the columns that are only kept must not change either.
    if (b.cols.extent > 0) check_apart_from_itself(call, c);
    a = first_columns(call, a, b.rows.extent, "rows");
    c = first_columns(call, c, b.cols.extent, "columns");
  } else {
    check_extents(call, a, b, c);
    check_apart_from_itself(call, c);
  }
  check_data(call, call.c, c);
  if (call.operation != Operation::in_place) check_apart(call, c, call.a, a);
  check_apart(call, c, call.b, b);
  if (reads_inputs && !is_empty(c)) {
    check_data(call, call.a, a);
    check_data(call, call.b, b);
  }
  return {{c.rows.extent, c.cols.extent, reads_inputs ? a.cols.extent : 0, 1},
          lines_of(a, call.mode_a),
          lines_of(transpose(b), call.mode_b),
          {const_cast<void*>(c.data), c.rows.stride, stride_or_unit(c.cols), 0},
          false};
}

void check_workspace(const Call& call, const Options& options, Index needed) {
  if (options.workspace == nullptr) {
    refuse(call, "Options::workspace_bytes is set, but Options::workspace is a null pointer");
  }
  if (options.workspace_bytes < static_cast<std::size_t>(needed)) {
    refuse(call, "the workspace has " + to_string(options.workspace_bytes) + " bytes but " +
                     to_string(needed) + " are needed");
  }
  if (reinterpret_cast<std::uintptr_t>(options.workspace) % 16 != 0) {
    refuse(call, "the workspace is not aligned to 16 bytes");
  }
  const Grid used{options.workspace, {1, 0}, {needed, 1}, 1};
  for (const Operand& operand : {call.a, call.b, call.c}) {
    if (overlap(used, checked_grid(call, operand))) {
      refuse(call, std::string("the workspace shares memory with ") + operand.role);
    }
  }
}

}  // namespace oblong::detail
