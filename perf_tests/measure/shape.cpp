#include "measure/shape.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <stdexcept>

#include "io/cells.hpp"
#include "io/text.hpp"
#include "measure/sides.hpp"

namespace oblong::bench {
namespace {

// "4,000" or "4.000" may be a spreadsheet's 4000.
bool may_group_thousands(const std::string& cell, const char* marks) {
  const auto mark = cell.find_first_of(marks);
  return mark != std::string::npos && mark + 4 == cell.size() &&
         cell.find_first_of("eE") == std::string::npos && std::abs(number_in(cell)) >= 1;
}

std::int64_t parse_extent(const char* column, const std::string& cell) {
  const double value = number_in(cell);
  if (!(value >= 0 && value <= 1e15) || value != std::floor(value) ||
      may_group_thousands(cell, ".,")) {
    reject(column, cell, "a whole number from 0 to 1e15, without separators");
  }
  return static_cast<std::int64_t>(value);
}

double parse_scalar(const char* column, const std::string& cell) {
  const double value = cell.empty() ? 0 : number_in(cell);
  if (!(std::abs(value) <= std::numeric_limits<float>::max()) || may_group_thousands(cell, ",")) {
    reject(column, cell, "a finite number, without separators");
  }
  return value;
}

int parse_ranks(const std::string& cell) {
  if (cell.empty()) return 0;
  if (in_lower_case(cell) == "scan") return scan_ranks;
  const double value = number_in(cell);
  if (!(value >= 1 && value <= 1e9) || value != std::floor(value) ||
      may_group_thousands(cell, ".,"))
    reject("ranks", cell, "scan or a whole number from 1 to 1e9");
  return static_cast<int>(value);
}

// A line break or a terminal's control code in a name would garble the table.
std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return std::iscntrl(c); }, ' ');
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

// One that only this machine cannot hold is skipped instead, so that a file serves every machine.
void check_size(const Shape& shape) {
  if (least_bytes(shape) <= 1e15) return;
  throw std::invalid_argument(problem_of(shape) +
                              formatted(" takes %.3g bytes", least_bytes(shape)) +
                              ", and no device holds over 1e15; check m, n, k and batch");
}

void check_block_call(const Shape& shape) {
  const std::string for_call = " for " + shape.call;
  if (shape.op != "NN") reject("op", shape.op, "NN" + for_call);
  if (shape.batch != 1) reject("batch", std::to_string(shape.batch), "1" + for_call);
  if (shape.beta != 0) reject("beta", exactly(shape.beta), "0" + for_call);
  if (shape.tiny != 0) reject("tiny", exactly(shape.tiny), "0" + for_call);
  if (shape.order != "contiguous") reject("order", shape.order, "contiguous" + for_call);
}

// Multiply-adds for each row of W. Of W^H W, and of orthonormalize's R, one triangle counts.
double block_terms(const Shape& shape) {
  const auto s = static_cast<double>(shape.n);
  const auto j = static_cast<double>(shape.k);
  const double with_triangle = j * s + s * (s + 1) / 2;
  if (shape.call == "orthonormalize") return 4 * with_triangle;
  return (j + s) * s + (shape.call == "update_only" ? 0 : with_triangle);
}

void check_sides(const Shape& shape) {
  if (is_variable(shape) && shape.order != "contiguous")
    reject("order", shape.order, "contiguous for variable");
  if (shape.sides.empty()) return;
  if (!is_variable(shape)) reject("call", shape.call, "variable where sides are given");
  for (const auto& [column, extent] : {std::pair("m", shape.m), {"n", shape.n}, {"k", shape.k}}) {
    if (extent != shape.sides.back()) {
      reject(column, std::to_string(extent),
             std::to_string(shape.sides.back()) + ", the longest of the sides");
    }
  }
}

// Over all products, or over one if an operand is shared: m k, k n, m n, and m n k.
std::array<double, 4> totals_of(const Shape& shape) {
  std::array<double, 4> totals{};
  const std::int64_t period = shape.sides.empty() ? 1 : sides_period;
  for (std::int64_t i = 0; i < std::min(period, std::max<std::int64_t>(shape.batch, 1)); ++i) {
    const auto [m, n, k] = sides_of(shape, i);
    const auto times = [&](std::int64_t count, std::int64_t x, std::int64_t y) {
      const std::int64_t repeats = (count - i + period - 1) / period;
      return static_cast<double>(repeats) * static_cast<double>(x) * static_cast<double>(y);
    };
    totals[0] += times(count_of(shape, "a"), m, k);
    totals[1] += times(count_of(shape, "b"), k, n);
    totals[2] += times(count_of(shape, "c"), m, n);
    totals[3] += times(shape.batch, m, n) * static_cast<double>(k);
  }
  return totals;
}

// Rows of `other` count as float.
int bytes_of(const Shape& shape, ScalarKind Kinds::*operand) {
  return shape.type == "other" ? 4 : element_bytes(kinds_in(shape.type).*operand);
}

void check_call(const Shape& shape) {
  check_sides(shape);
  if (is_block_call(shape)) check_block_call(shape);
  if (is_distributed(shape) && shape.call != "gemm" && shape.call != "gemv" && shape.call != "gram")
    reject("call", shape.call, "gemm, gemv or gram over ranks");
  if (is_distributed(shape) && shape.batch != 1)
    reject("batch", std::to_string(shape.batch), "1 over ranks");
  if (shape.shared != "none" && shape.call != "gemm" && shape.call != "mode_product")
    reject("shared", shape.shared, "none for " + shape.call);
  if (shape.call == "mode_product") {
    if (shape.shared == "none") reject("shared", shape.shared, "a or b for mode_product");
    if (shape.shared == "a" ? shape.op[1] != 'N' : shape.op != "NN" && shape.op != "NT")
      reject("op", shape.op, "N for the tensor, and N or T for a shared b");
  }
  if (shape.call == "mode_gram" && is_complex(shape) && shape.op != "NC")
    reject("op", shape.op, "NC for a complex mode_gram");
  if (shape.call == "team" && shape.type != "double") reject("type", shape.type, "double for team");
  if (is_gram(shape)) {
    const bool conjugates = shape.op == "NC" || (shape.op == "NT" && !is_complex(shape));
    if (shape.op != "TN" && shape.op != "CN" && !conjugates) {
      reject("op", shape.op, "TN, CN or NC for gram");
    }
    if (shape.m != shape.n) reject("n", std::to_string(shape.n), "equal to m for gram");
  }
  if (shape.call == "gemv") {
    if (shape.n != 1)
      reject("n", std::to_string(shape.n), "1 for gemv, where y has m elements and x has k");
    if (shape.op[1] != 'N') reject("op", shape.op, "NN, TN or CN for gemv");
    if (shape.batch != 1) reject("batch", std::to_string(shape.batch), "1 for gemv");
  }
  if (shape.call == "in_place") {
    if (shape.op[0] != 'N') reject("op", shape.op, "NN, NT or NC for in_place");
    if (shape.beta != 0) reject("beta", exactly(shape.beta), "0 for in_place");
  }
}

}  // namespace

Shape parse_shape(const ShapeCells& cells) {
  const auto& [name, suite, type, layout, op, m, n, k, batch, beta, tiny, calls, call, order,
               shared, ranks, sides] = cells;
  Shape shape{printable(name),
              printable(suite),
              parse_type(type),
              parse_choice("layout", layout, {"right", "left"}),
              parse_choice("op", op, {"NN", "NT", "NC", "TN", "TT", "TC", "CN", "CT", "CC"}),
              parse_extent("m", m),
              parse_extent("n", n),
              parse_extent("k", k),
              batch.empty() ? 1 : parse_extent("batch", batch),
              parse_scalar("beta", beta),
              parse_scalar("tiny", tiny),
              calls.empty() ? 0 : parse_extent("calls", calls),
              parse_choice("call", call,
                           {"gemm", "gemv", "gram", "in_place", "mode_product", "mode_gram", "team",
                            "update_and_project", "update_only", "orthonormalize", "variable"}),
              parse_choice("order", order, {"contiguous", "interleaved"}),
              parse_choice("shared", shared, {"none", "a", "b"}),
              parse_ranks(ranks),
              parse_sides(sides)};
  check_call(shape);
  check_size(shape);
  if (shape.name.empty()) shape.name = extents_of(shape);
  return shape;
}

ShapeCells cells_of(const Shape& shape) {
  using std::to_string;
  return {shape.name,
          shape.suite,
          shape.type,
          shape.layout,
          shape.op,
          to_string(shape.m),
          to_string(shape.n),
          to_string(shape.k),
          to_string(shape.batch),
          exactly(shape.beta),
          exactly(shape.tiny),
          shape.calls == 0 ? "" : to_string(shape.calls),
          shape.call,
          shape.order,
          shape.shared,
          shape.ranks == 0            ? ""
          : shape.ranks == scan_ranks ? "scan"
                                      : to_string(shape.ranks),
          text_of(shape.sides)};
}

ShapeCells product_of(Shape shape) {
  shape.name.clear();
  shape.suite.clear();
  shape.calls = 0;
  return cells_of(shape);
}

std::array<std::int64_t, 3> sides_of(const Shape& shape, std::int64_t product) {
  return shape.sides.empty() ? std::array{shape.m, shape.n, shape.k}
                             : draw_sides(shape.sides, product);
}

std::string extents_of(const Shape& shape) {
  if (!shape.sides.empty()) return "sides " + text_of(shape.sides);
  return std::to_string(shape.m) + "x" + std::to_string(shape.n) + "x" + std::to_string(shape.k);
}

std::string problem_of(const Shape& shape) {
  return (shape.batch == 1 ? "" : std::to_string(shape.batch) + " of ") + extents_of(shape) + " " +
         shape.op + " " + shape.layout + " " + shape.type +
         (shape.order == "contiguous" ? "" : " " + shape.order) +
         (shape.shared == "none" ? "" : " one " + shape.shared) +
         (shape.call == "gemm" ? "" : " " + shape.call) +
         (shape.ranks > 0 ? " on " + counted(shape.ranks, "rank") : "");
}

double operations(const Shape& shape) {
  const Kinds kinds = kinds_in(shape.type);
  const double per_term =
      2 * (is_complex_kind(kinds.a) ? 2 : 1) * (is_complex_kind(kinds.b) ? 2 : 1);
  if (is_block_call(shape)) return per_term * static_cast<double>(shape.m) * block_terms(shape);
  const auto n = static_cast<double>(shape.n);
  return per_term * totals_of(shape)[3] * (is_gram(shape) && n > 0 ? (n + 1) / 2 / n : 1);
}

double least_bytes(const Shape& shape) {
  if (is_block_call(shape)) {
    const double w =
        static_cast<double>(shape.m) * static_cast<double>(shape.n) * bytes_of(shape, &Kinds::b);
    return passes(shape) * operand_bytes(shape) + (shape.call == "orthonormalize" ? 2 : 1) * w;
  }
  const auto [a, b, c, terms] = totals_of(shape);
  return a * bytes_of(shape, &Kinds::a) + (is_gram(shape) ? 0 : b * bytes_of(shape, &Kinds::b)) +
         c * bytes_of(shape, &Kinds::c) * (shape.beta == 0 ? 1 : 2);
}

double operand_bytes(const Shape& shape) {
  const auto m = static_cast<double>(shape.m);
  if (is_block_call(shape)) {
    return m * (static_cast<double>(shape.k) * bytes_of(shape, &Kinds::a) +
                static_cast<double>(shape.n) * bytes_of(shape, &Kinds::b));
  }
  Shape each_once = shape;
  each_once.beta = 0;
  const double overwritten =
      shape.call == "in_place" ? static_cast<double>(std::min(shape.n, shape.k)) : 0;
  return least_bytes(each_once) - bytes_of(shape, &Kinds::c) * m * overwritten;
}

}  // namespace oblong::bench
