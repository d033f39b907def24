#include "measure/block_operands.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "measure/random.hpp"

namespace oblong::bench {
namespace {

// Element (row, col) of a dense unitary matrix: the DCT-IV, with its rows and columns turned by
// random signs or phases. A formula costs one pass, where orthogonalising would cost many.
template <int Parts>
struct Unitary {
  static constexpr double pi = 3.141592653589793;
  Index side;

  KOKKOS_FUNCTION double operator()(Index row, Index col, int part) const {
    const auto n = static_cast<double>(side);
    // Reducing the angle in integers keeps it accurate.
    const auto steps = static_cast<double>((2 * row + 1) * (2 * col + 1) % (8 * side));
    const double cosine = sqrt(2 / n) * cos(pi * steps / (4 * n));
    const std::uint64_t turn = bits_at(seed_a, row) + bits_at(seed_b, col);
    if (Parts == 1) return turn % 2 == 0 ? cosine : -cosine;
    const double phase = 2 * pi * fraction_from(turn);
    return cosine * (part == 0 ? cos(phase) : sin(phase));
  }
};

// Random elements whose columns have norms of about 0.15, or 0.2 if complex.
struct Noise {
  Index rows;

  KOKKOS_FUNCTION double operator()(Index row, Index col, int part) const {
    return draw<double>(Data::signed_uniform, seed_c, col * rows + row, part) /
           (4 * sqrt(static_cast<double>(rows)));
  }
};

// Each column is the next of V's basis, and leans on the one before it. The noise gives it a part
// along every other column too, and is too small to make the columns dependent.
template <int Parts>
struct Leaning {
  Index rows, first;

  KOKKOS_FUNCTION double operator()(Index row, Index col, int part) const {
    const Unitary<Parts> basis{rows};
    const Index own = first + col;
    return basis(row, own, part) + (own > 0 ? basis(row, own - 1, part) / 2 : 0) +
           Noise{rows}(row, col, part);
  }
};

template <class Real, int Parts, class Formula>
struct Tabulate {
  Real* values;
  Index rows, cols;
  bool left;
  Formula formula;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index row = left ? i % rows : i / cols;
    const Index col = left ? i / rows : i % cols;
    for (int part = 0; part < Parts; ++part)
      values[i * Parts + part] = static_cast<Real>(formula(row, col, part));
  }
};

template <class Real, int Parts, class Formula>
void tabulate(const Stored& x, const Shape& shape, const Formula& formula) {
  Kokkos::parallel_for("oblong_bench::tabulate", Range(0, x.rows * x.cols),
                       Tabulate<Real, Parts, Formula>{x.data<Real>(), x.rows, x.cols,
                                                      shape.layout == "left", formula});
}

}  // namespace

BlockOperands::BlockOperands(const Shape& shape)
    : shape(shape),
      v(allocate_matrix("V", shape, shape.m, shape.k)),
      w(allocate_matrix("W", shape, shape.m, shape.n)),
      c(allocate_matrix("C", shape, shape.k, shape.n)),
      r(allocate_matrix("R", shape, shape.n, shape.n)),
      stored_v(stored_as(kinds_in(shape.type).a, {v.bytes, kinds_in(shape.type).sum})),
      g(allocate_matrix("G", shape, shape.call == "update_and_project" ? shape.k + shape.n : 0,
                        shape.n)),
      status("status"),
      old_w_(allocate_matrix("old W", shape, shape.m, shape.n)),
      exact_("exact product",
             std::max(shape.m, shape.k + shape.n) * shape.n * (scalar_bytes(shape) / 4)) {
  with_parts(shape, [&](auto zero, auto parts) {
    using Real = decltype(zero);
    constexpr int count = decltype(parts)::value;
    tabulate<Real, count>(v, shape, Unitary<count>{shape.m});
    tabulate<Real, count>(old_w_, shape, Leaning<count>{shape.m, shape.k});
    tabulate<Real, count>(c, shape, Noise{shape.k});
    tabulate<Real, count>(r, shape, Unitary<count>{shape.n});
  });
  const Elements basis{v.bytes, kinds_in(shape.type).sum};
  convert(stored_v, basis);
  convert(basis, stored_v);
}

double BlockOperands::bytes_needed(const Shape& shape) {
  const auto m = static_cast<double>(shape.m);
  const auto s = static_cast<double>(shape.n);
  const auto j = static_cast<double>(shape.k);
  // Beside W lie its old values, the spare block, and the exact product, which is twice as large.
  return scalar_bytes(shape) * (m * ((is_mixed(shape) ? 1.5 : 1) * j + 5 * s) + 5 * (j + s) * s);
}

void BlockOperands::reset() const {
  // A number with every bit set is a NaN.
  const auto spoil = [](const Stored& x) { Kokkos::deep_copy(x.bytes, static_cast<char>(-1)); };
  Kokkos::deep_copy(w.bytes, old_w_.bytes);
  spoil(g);
  if (shape.call != "orthonormalize") return;
  spoil(c);
  spoil(r);
  Kokkos::deep_copy(status, -1);
}

}  // namespace oblong::bench
