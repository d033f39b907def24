#include "measure/operands.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

namespace oblong::bench {
namespace {

template <class Real, int Parts>
struct Fill {
  Real* values;
  Data data;
  Seed seed;
  Index line_length;
  Real planted;
  Index spacing;  // of the planted value along both axes, or 0 for nowhere

  KOKKOS_FUNCTION void operator()(Index i) const {
    const bool here =
        spacing > 0 && i / line_length % spacing == 0 && i % line_length % spacing == 0;
    for (int part = 0; part < Parts; ++part) {
      values[i * Parts + part] = !here ? draw<Real>(data, seed, i, part) : part == 0 ? planted : 0;
    }
  }
};

template <class Real, int Parts>
struct Compare {
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  const Real* c;
  const double* product;
  const double* magnitudes;  // or null
  double beta;
  /// A sum that underflows has no relative error.
  double least;

  KOKKOS_FUNCTION void operator()(Index i, double& off_squares, double& squares,
                                  double& worst) const {
    double off = 0;
    double exact_size = 0;
    double old_size = 0;
    for (int part = 0; part < Parts; ++part) {
      const double* exact = product + (i * Parts + part) * words_for<Real>;
      const double rest = words_for<Real> == 2 ? exact[words_for<Real> - 1] : 0;
      const auto old = static_cast<double>(random_at<Real>(seed_c, i, part));
      off = hypot(off, fma(-beta, old, c[i * Parts + part] - exact[0]) - rest);
      exact_size = hypot(exact_size, exact[0] + rest);
      old_size = hypot(old_size, beta * old);
    }
    const double size = exact_size + old_size + least;
    const double error = off / (magnitudes == nullptr ? size : magnitudes[i] + old_size + least);
    off_squares += off * off;
    squares += size * size;
    if (error > worst) worst = error;
    if (!(error >= 0)) worst = infinity;
  }
};

// Uniform values neither cancel nor exceed 1, which spares their check a second product.
bool needs_magnitudes(Data data) { return data != Data::uniform; }

double least_normal(ScalarKind kind) {
  if (kind == ScalarKind::float16) return 0x1p-14;
  return element_bytes(kind) == (is_complex_kind(kind) ? 16 : 8)
             ? 1e-150
             : std::numeric_limits<float>::min();
}

// A power of two for both inputs, which keeps a long sum within the range of half.
double scale_for(const Shape& shape) {
  const auto terms = static_cast<double>(shape.k * (is_gram(shape) ? shape.batch : 1));
  const bool overflows = kinds_in(shape.type).c == ScalarKind::float16 && terms > 0x1p14;
  return overflows ? std::exp2(std::floor(7 - std::log2(terms) / 2)) : 1;
}

// An empty View's pointer need not be null.
const double* null_if_empty(const Kokkos::View<double*>& view) {
  return view.size() == 0 ? nullptr : view.data();
}

Stored allocate(const std::string& operand, const Shape& shape, char mode, Index rows, Index cols) {
  const Index count = count_of(shape, operand);
  const Kokkos::View<char*> bytes = allocate_matrix(operand, shape, count * rows, cols).bytes;
  return mode == 'N' ? Stored{bytes, rows, cols, count} : Stored{bytes, cols, rows, count};
}

void fill(const Stored& matrix, Data data, Seed seed, const Shape& shape, double planted,
          Index spacing) {
  const Index line_length = shape.layout == "left" ? matrix.rows : matrix.cols;
  with_parts(shape, [&](auto zero, auto parts) {
    using Real = decltype(zero);
    const Fill<Real, parts> kernel{matrix.data<Real>(),        data,   seed, line_length,
                                   static_cast<Real>(planted), spacing};
    Kokkos::parallel_for("oblong_bench::fill", Range(0, matrix.count * matrix.rows * matrix.cols),
                         kernel);
  });
}

}  // namespace

Stored allocate_matrix(const std::string& label, const Shape& shape, Index rows, Index cols) {
  const Kokkos::View<char*> bytes(Kokkos::view_alloc(Kokkos::WithoutInitializing, label),
                                  rows * cols * scalar_bytes(shape));
  return {bytes, rows, cols, 1};
}

void fill_input(const Stored& x, Data data, Seed seed, const Shape& shape) {
  fill(x, data, seed, shape, shape.tiny, shape.tiny == 0 ? 0 : 32);
}

void fill_output(const Stored& c, const Shape& shape) {
  const bool unread = is_double(shape) ? shape.beta == 0 : static_cast<float>(shape.beta) == 0;
  fill(c, Data::uniform, seed_c, shape, std::numeric_limits<double>::quiet_NaN(), unread ? 1 : 0);
}

Operands::Operands(const Shape& shape, Data data)
    : shape(shape),
      a(allocate("a", shape, shape.op[0], shape.m, shape.k)),
      b(allocate("b", shape, shape.op[1], shape.k, shape.n)),
      c(allocate("c", shape, 'N', shape.m, shape.n)),
      v(allocate("v", shape, 'N', shape.call == "in_place" ? shape.m : 0,
                 std::max(shape.n, shape.k))),
      stored_a_(stored_as(kinds_in(shape.type).a, in_sums(a))),
      stored_b_(stored_as(kinds_in(shape.type).b, in_sums(b))),
      stored_c_(stored_as(kinds_in(shape.type).c, in_sums(c))),
      product_("exact product", c.count * shape.m * shape.n * (scalar_bytes(shape) / 4)),
      magnitudes_("magnitudes", needs_magnitudes(data) ? c.count * shape.m * shape.n : 0) {
  fill_input(a, data, seed_a, shape);
  fill_input(b, data, is_gram(shape) ? seed_a : seed_b, shape);
  for (const auto& [stored, x] : {std::pair(stored_a_, a), std::pair(stored_b_, b)}) {
    convert(stored, in_sums(x), scale_for(shape));
    convert(in_sums(x), stored);
  }
  const bool left = shape.layout == "left";
  with_parts(shape, [&](auto zero, auto parts) {
    using Real = decltype(zero);
    const auto rows = lines_of<Real, parts>(a, shape, shape.op[0] == 'N', shape.op[0]);
    const auto cols = lines_of<Real, parts>(b, shape, shape.op[1] != 'N', shape.op[1]);
    const auto [step, batch_stride] = strides_of(c, shape);
    const WorkItems<Real, parts> items{
        left ? cols : rows, left ? rows : cols, shape.k, shape.batch, step, batch_stride};
    if (needs_magnitudes(data)) {
      Kokkos::parallel_for("oblong_bench::magnitude_product", Range(0, items.count()),
                           MagnitudeProduct<Real, parts>{items, magnitudes_.data()});
    }
    const ExactProduct<Real, parts> exact{items, product_.data(), null_if_empty(magnitudes_)};
    Kokkos::parallel_for("oblong_bench::exact_product", Range(0, items.count()), exact);
  });
}

std::optional<Operands> Operands::as_one_product() const {
  if (shape.batch == 1) return *this;
  if (!is_one_product(shape)) return {};
  const bool more_columns = has_batch_last(shape);
  Operands one = *this;
  for (Stored* x : {more_columns ? &one.b : &one.a, &one.c}) {
    (more_columns ? x->cols : x->rows) *= shape.batch;
    x->count = 1;
  }
  (more_columns ? one.shape.n : one.shape.m) *= shape.batch;
  one.shape.batch = 1;
  return one;
}

Operands Operands::as_stored() const {
  Operands stored = *this;
  stored.a.bytes = stored_a_.bytes;
  stored.b.bytes = stored_b_.bytes;
  stored.c.bytes = stored_c_.bytes;
  return stored;
}

void Operands::take_c() const { convert(in_sums(c), stored_c_); }

double Operands::bytes_needed(const Shape& shape, Data data) {
  Shape each_once = shape;
  each_once.beta = 0;
  each_once.call = "gemm";
  const double v = shape.call == "in_place" ? static_cast<double>(std::max(shape.n, shape.k)) : 0;
  const double reference_bytes = 2.0 * scalar_bytes(shape) + (needs_magnitudes(data) ? 8 : 0);
  const double stored = is_mixed(shape) ? least_bytes(each_once) : 0;
  each_once.type =
      std::string(is_complex(shape) ? "c" : "") + (is_double(shape) ? "double" : "float");
  return stored + least_bytes(each_once) + scalar_bytes(shape) * static_cast<double>(shape.m) * v +
         reference_bytes * static_cast<double>(count_of(shape, "c")) *
             static_cast<double>(shape.m) * static_cast<double>(shape.n);
}

void Operands::reset_c() const {
  fill_output(c, shape);
  convert(stored_c_, in_sums(c));
}

Errors Operands::errors_of_c() const {
  double off_squares = 0;
  double squares = 0;
  double worst = 0;
  with_parts(shape, [&](auto zero, auto parts) {
    using Real = decltype(zero);
    Kokkos::parallel_reduce(
        "oblong_bench::compare", Range(0, c.count * shape.m * shape.n),
        Compare<Real, parts>{c.data<Real>(), product_.data(), null_if_empty(magnitudes_),
                             static_cast<Real>(shape.beta), least_normal(stored_c_.kind)},
        off_squares, squares, Kokkos::Max<double>(worst));
  });
  Kokkos::fence();
  return {std::sqrt(off_squares / squares), worst};
}

}  // namespace oblong::bench
