#include "tune/problems.hpp"

#include <algorithm>
#include <cmath>

namespace oblong::bench {
namespace {

using detail::Index;

constexpr std::array kinds{"general", "large",         "short k",       "long k",
                           "update",  "inner product", "Gram",          "vectors",
                           "batch",   "interleaved",   "shared operand"};
enum Kind {
  general,
  large,
  short_k,
  long_k,
  update,
  inner_product,
  gram,
  vectors,
  batch,
  interleaved,
  shared_operand
};

// Of op(X), which has these rows and columns. Along an extent of 1 they are as the library makes
// them: 1 along `cols`, and 0 otherwise.
detail::Output<void> strides_of(const Shape& shape, const char* operand, Index rows, Index cols,
                                bool transposed) {
  const bool by_rows = (shape.layout == "right") != transposed;
  const Index count = count_of(shape, operand);
  const Index unit = shape.order == "interleaved" ? count : 1;
  return {nullptr, rows == 1 ? 0 : (by_rows ? cols : 1) * unit,
          cols == 1 ? 1 : (by_rows ? 1 : rows) * unit,
          count == 1 ? 0
          : unit > 1 ? 1
                     : rows * cols};
}

detail::Input<void> as_input(const detail::Output<void>& x) {
  return {nullptr, x.row_stride, x.col_stride, x.batch_stride};
}

}  // namespace

TuningProblem tuning_problem(const Shape& shape, bool tensor_cores) {
  const bool in_place = shape.call == "in_place";
  detail::Lowered product{{shape.m, shape.n, shape.k, shape.batch},
                          as_input(strides_of(shape, "a", shape.m, shape.k, shape.op[0] != 'N')),
                          as_input(strides_of(shape, "b", shape.n, shape.k, shape.op[1] == 'N')),
                          strides_of(shape, "c", shape.m, shape.n, false),
                          is_gram(shape) && shape.batch > 1};
  if (is_gram(shape)) {
    product.b = product.a;
    product.c = {nullptr, shape.n, 1, 0};
  }
  using detail::ScalarKind;
  const ScalarKind scalar = is_complex(shape)
                                ? (is_double(shape) ? ScalarKind::complex64 : ScalarKind::complex32)
                                : (is_double(shape) ? ScalarKind::float64 : ScalarKind::float32);
  detail::Request request = make_request(product, scalar, tensor_cores);
  request.one_input = request.upper_only = is_gram(shape);
  request.in_place = in_place;
  return {shape.suite, product, request};
}

TuningProblem RandomProblems::next() {
  const int kind = count_++ % static_cast<int>(kinds.size());
  Shape shape = draw(kind);
  while (!fits(shape)) shape = draw(kind);
  shape.suite = kinds.at(kind);
  // The portable kernels have constants too.
  return tuning_problem(shape, chance(0.8));
}

Shape RandomProblems::draw(int kind) {
  Shape shape;
  shape.type = types_.at(random_() % types_.size());
  // Most simulations run in real numbers, and in double.
  if (is_complex(shape)) shape.type = types_.at(random_() % types_.size());
  if (chance(0.3) && std::count(types_.begin(), types_.end(), "double") > 0) shape.type = "double";
  shape.layout = chance(0.5) ? "left" : "right";
  shape.op = {chance(0.6) ? 'N' : 'T', chance(0.6) ? 'N' : 'T'};
  Index& m = shape.m;
  Index& n = shape.n;
  Index& k = shape.k;
  const double side = std::cbrt(limits_.operations / 2);
  if (kind == general || kind == large) {
    for (Index* each : {&m, &n, &k})
      *each = kind == large ? extent(side / 12, 4 * side) : extent(8, 8 * side);
    if (kind == large && chance(0.3)) m = n = k;
  } else if (kind == short_k) {
    k = width(128);
    n = extent(64, std::sqrt(limits_.bytes));
    m = to_fill(shape, n);
  } else if (kind == long_k || kind == inner_product || kind == gram) {
    m = kind == long_k ? extent(24, 1024) : width(chance(0.9) ? 72 : 300);
    n = kind == gram || chance(0.4) ? m : width(kind == long_k ? 1024 : 72);
    k = to_fill(shape, std::max(m, n));
  } else if (kind == update) {
    n = width(72);
    k = chance(0.5) ? n : width(72);
    m = to_fill(shape, std::max(n, k));
  } else if (kind == vectors) {
    n = chance(0.7) ? 1 : 2;
    k = extent(16, 1e5);
    m = to_fill(shape, k);
  } else {
    m = std::max<Index>(2, width(kind == batch && chance(0.2) ? 256 : 72));
    const bool cube = chance(0.5);
    n = kind == shared_operand ? extent(2, 8192) : cube ? m : width(72);
    k = cube || chance(0.3) ? m : width(128);
    shape.batch = 1 + to_fill(shape, std::max({m * n, m * k, n * k}));
  }

  if (kind == interleaved) shape.order = "interleaved";
  if (kind == shared_operand) shape.shared = "a";
  if (kind == gram) {
    shape.call = "gram";
    if (chance(0.3)) {
      const Index segment = extent(4, 4096);
      shape.batch = 1 + k / segment;
      k = segment;
    }
  } else if (kind == update && n <= k && chance(0.25)) {
    shape.call = "in_place";
    shape.op[0] = 'N';
    n = k;
  } else if (chance(0.3)) {
    std::swap(m, n);
    if (kind == shared_operand) shape.shared = "b";
  }
  return shape;
}

bool RandomProblems::fits(const Shape& shape) const {
  const auto bytes = [&](const char* operand, Index rows, Index cols) {
    return static_cast<double>(count_of(shape, operand) * rows * cols * scalar_bytes(shape));
  };
  return operations(shape) <= limits_.operations &&
         std::max({bytes("a", shape.m, shape.k), bytes("b", shape.k, shape.n),
                   bytes("c", shape.m, shape.n)}) <= limits_.bytes;
}

bool RandomProblems::chance(double probability) {
  return std::bernoulli_distribution(probability)(random_);
}

// Uniform in its logarithm. Half are round, as most that programs choose are.
Index RandomProblems::extent(double least, double most) {
  const double log = std::uniform_real_distribution(std::log2(least), std::log2(most + 1))(random_);
  const auto any = static_cast<Index>(std::exp2(log));
  const Index unit = Index{1} << std::max(0, static_cast<int>(log) - 2);
  return std::max<Index>(1, chance(0.5) ? any : any / unit * unit);
}

// A short extent. The wider ones are drawn more often, since more kernels compete for them.
Index RandomProblems::width(double most) { return extent(chance(0.5) ? 1 : most / 6, most); }

// The long extent of an operand. Most operands are beyond the caches, where a plan matters most.
Index RandomProblems::to_fill(const Shape& shape, Index elements_each) {
  const double most =
      std::max(1.0, limits_.bytes / static_cast<double>(elements_each * scalar_bytes(shape)));
  return extent(std::max(1.0, most / (chance(0.7) ? 8 : 1000)), most);
}

}  // namespace oblong::bench
