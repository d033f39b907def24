#include "support/tensor.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace oblong::test {
namespace {

Value applied(char mode, const Tensor& x, Indices at) {
  if (std::toupper(mode) != 'N') std::swap(at[at.size() - 2], at.back());
  return std::toupper(mode) == 'C' ? std::conj(x(at)) : x(at);
}

void finish(Value& output, Value alpha, Value sum, Value beta) {
  output = (alpha == 0.0 ? 0 : alpha * sum) + (beta == 0.0 ? 0 : beta * output);
}

}  // namespace

Tensor::Tensor(Indices all, const Indices& order, const Indices& gaps, Index late)
    : extents(std::move(all)), strides(extents.size()), memory(0, 0) {
  Index stride = 1;
  Index span = 1;
  for (const Index index : order) {
    stride += gaps.empty() ? 0 : gaps[index];
    strides[index] = stride;
    span += (extents[index] - 1) * stride;
    stride *= std::max<Index>(extents[index], 1);
  }
  const bool empty = std::count(extents.begin(), extents.end(), 0) > 0;
  memory = Matrix(1, empty ? 0 : span, Strides{0, 1, late});
  std::fill(memory.cells.begin(), memory.cells.end(), Value(memory.cells.front()));
  fill(0);
}

Index Tensor::cell_of(const Indices& at) const {
  return std::inner_product(at.begin(), at.end(), strides.begin(), memory.first);
}

void Tensor::for_each(const std::function<void(const Indices&)>& use) const {
  if (std::count(extents.begin(), extents.end(), 0) > 0) return;
  Indices at(extents.size());
  for (std::size_t carried = 0; carried < at.size();) {
    use(at);
    for (carried = 0; carried < at.size() && ++at[carried] == extents[carried]; ++carried)
      at[carried] = 0;
  }
}

Tensor& Tensor::fill(Value value) {
  for_each([&](const Indices& at) { (*this)(at) = value; });
  return *this;
}

Tensor& Tensor::fill_with_integers(unsigned seed, bool complex) {
  std::minstd_rand random(seed + 1);
  const auto next = [&] { return static_cast<double>(random() % 9) - 4; };
  for_each([&](const Indices& at) { (*this)(at) = Value{next(), complex ? next() : 0}; });
  return *this;
}

Tensor random_tensor(const Indices& extents, std::mt19937& random, bool complex) {
  Indices order(extents.size());
  std::iota(order.begin(), order.end(), 0);
  const auto kind = random() % 3;
  if (kind == 0) std::reverse(order.begin(), order.end());
  if (kind == 1) std::shuffle(order.begin(), order.end(), random);
  Indices gaps(extents.size());
  const bool dense = random() % 2 == 0;
  for (Index& gap : gaps) gap = dense || random() % 2 == 0 ? 0 : static_cast<Index>(random() % 3);
  const auto late = static_cast<Index>(dense ? 0 : random() % 3);
  return Tensor(extents, order, gaps, late).fill_with_integers(random(), complex);
}

Tensor plain_batch(const std::string& modes, Value alpha, const Tensor& a, const Tensor& b,
                   Value beta, Tensor c) {
  const auto matrix = [](char mode, const Tensor& x, Index number) {
    const bool plain = std::toupper(mode) == 'N';
    return Matrix(x.extents[plain ? 1 : 2], x.extents[plain ? 2 : 1]).fill([&](Index i, Index j) {
      return applied(mode, x, {x.extents[0] == 1 ? 0 : number, i, j});
    });
  };
  for (Index number = 0; number < c.extents[0]; ++number) {
    const Matrix product =
        plain_product(alpha, matrix(modes[0], a, number), matrix(modes[1], b, number), beta,
                      matrix('N', c, number), ScalarKind::complex64);
    for (Index i = 0; i < product.rows; ++i) {
      for (Index j = 0; j < product.cols; ++j) c({number, i, j}) = product(i, j);
    }
  }
  return c;
}

Tensor plain_mode_product(int mode, char mode_u, Value alpha, const Tensor& x, const Tensor& u,
                          Value beta, Tensor y) {
  const Matrix matrix = Matrix(y.extents[mode], x.extents[mode]).fill([&](Index j, Index i) {
    return applied(mode_u, u, {j, i});
  });
  y.for_each([&](const Indices& at) {
    const Index first = x.cell_of(at) - at[mode] * x.strides[mode];
    Value sum = 0;
    for (Index i = 0; i < matrix.cols; ++i)
      sum += matrix(at[mode], i) * x.memory.cells[first + i * x.strides[mode]];
    finish(y(at), alpha, sum, beta);
  });
  return y;
}

Tensor plain_mode_gram(int mode, Value alpha, const Tensor& x, Value beta, Tensor g) {
  Matrix sums(g.extents[0], g.extents[1]);
  x.for_each([&](const Indices& at) {
    const Index first = x.cell_of(at) - at[mode] * x.strides[mode];
    const Value value = x(at);
    for (Index j = 0; j < sums.cols; ++j)
      sums(at[mode], j) += value * std::conj(x.memory.cells[first + j * x.strides[mode]]);
  });
  g.for_each([&](const Indices& at) { finish(g(at), alpha, sums(at[0], at[1]), beta); });
  return g;
}

}  // namespace oblong::test
