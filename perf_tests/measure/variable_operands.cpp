#include "measure/variable_operands.hpp"

#include <cmath>
#include <limits>

#include "measure/random.hpp"

namespace oblong::bench {
namespace {

using Matrix = VariableOperands::Matrix;
using Product = VariableOperands::Product;

Index end_of(const Matrix& x) { return x.first + x.rows * x.cols; }

std::vector<Product> products_of(const Shape& shape) {
  const auto after = [&](const Matrix& last, char mode, Index rows, Index cols) {
    if (mode != 'N') std::swap(rows, cols);
    const bool left = shape.layout == "left";
    return Matrix{end_of(last), rows, cols, left ? 1 : cols, left ? rows : 1};
  };
  std::vector<Product> products(shape.batch);
  for (Index i = 0; i < shape.batch; ++i) {
    const auto [m, n, k] = sides_of(shape, i);
    const Product last = i == 0 ? Product{} : products[i - 1];
    products[i] = {after(last.a, shape.op[0], m, k), after(last.b, shape.op[1], k, n),
                   after(last.c, 'N', m, n), k};
  }
  return products;
}

/// One of `lanes` threads that share a product.
template <class Real, int Parts>
struct Check {
  static constexpr int lanes = 64;
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  const Product* products;
  const Real *a, *b, *c;
  char mode_a, mode_b;
  double beta;

  KOKKOS_FUNCTION static Lines<Real, Parts> lines(const Real* data, const Matrix& x, bool of_rows,
                                                  char mode) {
    return {data + x.first * Parts,
            of_rows ? x.rows : x.cols,
            of_rows ? x.row_stride : x.col_stride,
            of_rows ? x.col_stride : x.row_stride,
            0,
            mode == 'C'};
  }

  /// The second word keeps what the first one rounds off.
  KOKKOS_FUNCTION static void subtract(double (&sum)[2], double x, double y) {
    const double rounded = fma(-x, y, sum[0]);
    sum[1] += fma(-x, y, sum[0] - rounded);
    sum[0] = rounded;
  }

  KOKKOS_FUNCTION void operator()(Index item, double& off_squares, double& squares,
                                  double& worst) const {
    const Product p = products[item / lanes];
    const auto rows = lines(a, p.a, mode_a == 'N', mode_a);
    const auto cols = lines(b, p.b, mode_b != 'N', mode_b);
    for (Index i = item % lanes; i < p.c.rows * p.c.cols; i += lanes) {
      const Index row = i % p.c.rows;
      const Index col = i / p.c.rows;
      const Index at = p.c.first + row * p.c.row_stride + col * p.c.col_stride;
      double magnitude = std::numeric_limits<float>::min();
      for (Index k = 0; k < p.k; ++k)
        magnitude += rows.modulus(0, row, k) * cols.modulus(0, col, k);
      double off = 0;
      double size = 0;
      for (int part = 0; part < Parts; ++part) {
        const auto old = static_cast<double>(random_at<Real>(seed_c, at, part));
        magnitude += fabs(beta * old);
        // As in ExactProduct, a sum that starts above all of its terms knows what it drops.
        const double start = 8 * magnitude;
        double sum[2] = {start, 0};
        subtract(sum, beta, old);
        for (Index k = 0; k < p.k * Parts; ++k) {
          const int of_a = k % Parts;
          const double x = rows.at(0, row, k / Parts, of_a);
          subtract(sum, of_a > part ? -x : x, cols.at(0, col, k / Parts, of_a ^ part));
        }
        off = hypot(off, (sum[0] - start + c[at * Parts + part]) + sum[1]);
        size = hypot(size, sum[0] - start);
      }
      off_squares += off * off;
      squares += size * size;
      if (!(off / magnitude <= worst)) worst = off >= 0 ? off / magnitude : infinity;
    }
  }
};

}  // namespace

VariableOperands::VariableOperands(const Shape& shape, Data data)
    : shape(shape),
      products(products_of(shape)),
      a(allocate_matrix("a", shape, 1, end_of(products.back().a))),
      b(allocate_matrix("b", shape, 1, end_of(products.back().b))),
      c(allocate_matrix("c", shape, 1, end_of(products.back().c))),
      on_device_("products", products.size()) {
  Kokkos::deep_copy(on_device_, Kokkos::View<const Product*, Kokkos::HostSpace>(products.data(),
                                                                                products.size()));
  fill_input(a, data, seed_a, shape);
  fill_input(b, data, seed_b, shape);
}

double VariableOperands::bytes_needed(const Shape& shape) {
  // The lists of oblong and of a peer take less than this for each product.
  constexpr double listed = 1000;
  return 1.1 * operand_bytes(shape) + listed * static_cast<double>(shape.batch);
}

void VariableOperands::reset_c() const { fill_output(c, shape); }

Errors VariableOperands::errors_of_c() const {
  double off_squares = 0;
  double squares = 0;
  double worst = 0;
  with_parts(shape, [&](auto zero, auto parts) {
    using Real = decltype(zero);
    using Kernel = Check<Real, parts>;
    Kokkos::parallel_reduce(
        "oblong_bench::compare_products", Range(0, shape.batch * Kernel::lanes),
        Kernel{on_device_.data(), a.data<Real>(), b.data<Real>(), c.data<Real>(), shape.op[0],
               shape.op[1], static_cast<Real>(shape.beta)},
        off_squares, squares, Kokkos::Max<double>(worst));
  });
  Kokkos::fence();
  return {std::sqrt(off_squares / squares), worst};
}

}  // namespace oblong::bench
