// BlockOperands::errors, from products in twice the precision that owe nothing to oblong's calls.
#include <algorithm>
#include <cmath>
#include <limits>

#include "measure/block_operands.hpp"

namespace oblong::bench {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

KOKKOS_INLINE_FUNCTION double infinite_for_nan(double error) {
  if (error >= 0) return error;
  return infinity;
}

// The result of an ExactProduct, row by row.
template <class Real, int Parts>
struct Exact {
  static constexpr int words = words_for<Real>;
  double* values;
  Index cols;

  [[nodiscard]] KOKKOS_FUNCTION double* at(Index row, Index col, int part) const {
    return values + ((row * cols + col) * Parts + part) * words;
  }
  [[nodiscard]] KOKKOS_FUNCTION double excess_of(double value, Index row, Index col,
                                                 int part) const {
    const double* exact = at(row, col, part);
    return value - exact[0] - (words == 2 ? exact[words - 1] : 0);
  }

  void add_product(Index first_row, const Lines<Real, Parts>& rows_of_a,
                   const Lines<Real, Parts>& cols_of_b, Index k) const {
    if (k == 0) return;
    const WorkItems<Real, Parts> items{rows_of_a, cols_of_b, k, 1, 1, 0};
    Kokkos::parallel_for("oblong_bench::exact_product", Range(0, items.count()),
                         ExactProduct<Real, Parts>{items, at(first_row, 0, 0), nullptr});
  }
};

template <class Real, int Parts>
struct CompareColumn {
  Lines<Real, Parts> rows, old_rows;
  Exact<Real, Parts> exact;
  Index col;

  KOKKOS_FUNCTION void operator()(Index row, double& off_squares, double& squares) const {
    for (int part = 0; part < Parts; ++part) {
      const double off = exact.excess_of(rows.at(0, row, col, part), row, col, part);
      const double old = old_rows.at(0, row, col, part);
      off_squares += off * off;
      squares += old * old;
    }
  }
};

// With the rows of G, or if it has none with [0; I].
template <class Real, int Parts>
struct CompareProjection {
  Lines<Real, Parts> g;
  Exact<Real, Parts> exact;
  Index j;

  KOKKOS_FUNCTION void operator()(Index i, double& worst) const {
    const Index row = i / exact.cols;
    const Index col = i % exact.cols;
    double off = 0;
    for (int part = 0; part < Parts; ++part) {
      const double identity = row == j + col && part == 0 ? 1 : 0;
      const double wanted = g.extent > 0 ? g.at(0, row, col, part) : identity;
      off = hypot(off, exact.excess_of(wanted, row, col, part));
    }
    worst = fmax(worst, infinite_for_nan(off));
  }
};

// Counts what is not zero below the diagonal, or not positive on it.
template <class Real, int Parts>
struct CountFlawsOfFactor {
  Lines<Real, Parts> r;

  KOKKOS_FUNCTION void operator()(Index row, Index& flaws) const {
    for (Index col = 0; col < row; ++col) flaws += r.modulus(0, row, col) == 0 ? 0 : 1;
    const bool is_real = Parts == 1 || r.at(0, row, row, Parts - 1) == 0;
    flaws += is_real && r.at(0, row, row, 0) > 0 ? 0 : 1;
  }
};

template <class Real, int Parts>
struct Check {
  const BlockOperands& operands;
  const Stored& old_w;
  Kokkos::View<double*> room;

  [[nodiscard]] Lines<Real, Parts> rows_of(const Stored& x) const {
    return lines_of<Real, Parts>(x, operands.shape, true, 'N');
  }
  [[nodiscard]] Lines<Real, Parts> cols_of(const Stored& x, char mode = 'N') const {
    return lines_of<Real, Parts>(x, operands.shape, false, mode);
  }
  [[nodiscard]] Exact<Real, Parts> zeros() const {
    Kokkos::deep_copy(room, 0);
    return {room.data(), operands.shape.n};
  }

  // Of the worst column of X - V C - Y R, relative to the old W's.
  [[nodiscard]] double residual(const Stored& x, const Stored& y) const {
    const Exact<Real, Parts> exact = zeros();
    exact.add_product(0, rows_of(operands.v), cols_of(operands.c), operands.v.cols);
    exact.add_product(0, rows_of(y), cols_of(operands.r), y.cols);
    double worst = 0;
    for (Index col = 0; col < x.cols; ++col) {
      double off_squares = 0;
      double squares = 0;
      Kokkos::parallel_reduce("oblong_bench::compare_column", Range(0, x.rows),
                              CompareColumn<Real, Parts>{rows_of(x), rows_of(old_w), exact, col},
                              off_squares, squares);
      Kokkos::fence();
      worst = std::max(worst, infinite_for_nan(std::sqrt(off_squares / squares)));
    }
    return worst;
  }

  // Not scaled, since the columns of V and W have norms near 1.
  [[nodiscard]] double error_of_projection() const {
    const Stored& v = operands.v;
    const Stored& w = operands.w;
    const Exact<Real, Parts> exact = zeros();
    exact.add_product(0, cols_of(v, 'C'), cols_of(w), w.rows);
    exact.add_product(v.cols, cols_of(w, 'C'), cols_of(w), w.rows);
    double worst = 0;
    Kokkos::parallel_reduce("oblong_bench::compare_projection",
                            Range(0, (v.cols + w.cols) * w.cols),
                            CompareProjection<Real, Parts>{rows_of(operands.g), exact, v.cols},
                            Kokkos::Max<double>(worst));
    return worst;
  }

  [[nodiscard]] bool has_factorised() const {
    int status = 0;
    Kokkos::deep_copy(status, operands.status);
    Index flaws = 0;
    Kokkos::parallel_reduce("oblong_bench::check_factor", Range(0, operands.r.rows),
                            CountFlawsOfFactor<Real, Parts>{rows_of(operands.r)}, flaws);
    return status == 0 && flaws == 0;
  }

  [[nodiscard]] double error() const {
    if (operands.shape.call != "orthonormalize")
      return std::max(residual(operands.w, old_w), operands.g.rows > 0 ? error_of_projection() : 0);
    if (!has_factorised()) return infinity;
    return std::max(residual(old_w, operands.w), error_of_projection());
  }
};

}  // namespace

Errors BlockOperands::errors() const {
  double error = 0;
  with_parts(shape, [&](auto zero, auto parts) {
    error = Check<decltype(zero), decltype(parts)::value>{*this, old_w_, exact_}.error();
  });
  return {error, error};
}

}  // namespace oblong::bench
