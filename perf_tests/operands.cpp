#include "operands.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

namespace oblong::bench {

using Index = std::int64_t;
using Range = Kokkos::RangePolicy<Kokkos::IndexType<Index>>;

namespace {

enum Seed { seed_a = 1, seed_b, seed_c };

// A function of the position, so C's first values need no copy. The mixer is SplitMix64's.
KOKKOS_INLINE_FUNCTION float random_at(Seed seed, Index position) {
  auto x = static_cast<std::uint64_t>(4 * position + seed) * 0x9e3779b97f4a7c15U;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
  x = (x ^ x >> 27) * 0x94d049bb133111ebU;
  return static_cast<float>(x ^ x >> 31) * 0x1.fffffep-65F;
}

struct Strided {
  const float* data;
  Index extent, line_stride, k_stride;

  // A line beyond the last repeats it.
  [[nodiscard]] KOKKOS_FUNCTION double at(Index line, Index k) const {
    return data[(line < extent ? line : extent - 1) * line_stride + k * k_stride];
  }
};

// Each work item adds one piece of k to 4 x 4 elements.
struct ExactProduct {
  static constexpr int side = 4;
  static constexpr Index piece = 2048;
  Strided slow, fast;  // the operands along C's slow and fast index
  Index k;
  double* product;

  [[nodiscard]] KOKKOS_FUNCTION static Index groups(const Strided& operand) {
    return (operand.extent + side - 1) / side;
  }
  [[nodiscard]] Index items() const { return groups(slow) * groups(fast) * ((k - 1) / piece + 1); }

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Index col = item % groups(fast) * side;
    const Index row = item / groups(fast) % groups(slow) * side;
    const Index first = item / groups(fast) / groups(slow) * piece;
    double sums[side][side] = {};
    for (Index p = first; p < first + piece && p < k; ++p) {
      for (int i = 0; i < side; ++i) {
        for (int j = 0; j < side; ++j) sums[i][j] += slow.at(row + i, p) * fast.at(col + j, p);
      }
    }
    for (int i = 0; i < side; ++i) {
      for (int j = 0; j < side; ++j) {
        if (row + i >= slow.extent || col + j >= fast.extent) continue;
        Kokkos::atomic_add(&product[(row + i) * fast.extent + col + j], sums[i][j]);
      }
    }
  }
};

struct Fill {
  float* data;
  Seed seed;
  Index line_length;
  float tiny;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const bool planted = tiny != 0 && i / line_length % 32 == 0 && i % line_length % 32 == 0;
    data[i] = planted ? tiny : random_at(seed, i);
  }
};

struct Compare {
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  static constexpr double least_normal = std::numeric_limits<float>::min();
  const float* c;
  const double* product;
  double beta;

  KOKKOS_FUNCTION void operator()(Index i, double& off_squares, double& squares,
                                  double& worst) const {
    const double old = beta * random_at(seed_c, i);
    const double off = c[i] - (product[i] + old);
    // No input is negative, so the product is |A| |B|. A sum that underflows has no relative error.
    const double size = fabs(product[i]) + fabs(old) + least_normal;
    const double error = fabs(off) / size;
    off_squares += off * off;
    squares += size * size;
    if (error > worst) worst = error;
    if (!(error >= 0)) worst = infinity;
  }
};

Stored allocate(const std::string& label, char mode, Index rows, Index cols) {
  const Kokkos::View<float*> elements(Kokkos::view_alloc(Kokkos::WithoutInitializing, label),
                                      rows * cols);
  return mode == 'N' ? Stored{elements, rows, cols} : Stored{elements, cols, rows};
}

void fill(const Stored& matrix, Seed seed, const Shape& shape, double tiny) {
  const Index line_length = shape.layout == "left" ? matrix.rows : matrix.cols;
  Kokkos::parallel_for("oblong_bench::fill", Range(0, matrix.rows * matrix.cols),
                       Fill{matrix.elements.data(), seed, line_length, static_cast<float>(tiny)});
}

Strided lines_of(const Stored& matrix, bool left, bool lines_are_rows) {
  const Index row_stride = left ? 1 : matrix.cols;
  const Index col_stride = left ? matrix.rows : 1;
  return lines_are_rows ? Strided{matrix.elements.data(), matrix.rows, row_stride, col_stride}
                        : Strided{matrix.elements.data(), matrix.cols, col_stride, row_stride};
}

}  // namespace

Operands::Operands(const Shape& shape)
    : shape(shape),
      a(allocate("A", shape.op[0], shape.m, shape.k)),
      b(allocate("B", shape.op[1], shape.k, shape.n)),
      c(allocate("C", 'N', shape.m, shape.n)),
      product_("exact product", shape.m * shape.n) {
  fill(a, seed_a, shape, shape.tiny);
  fill(b, seed_b, shape, shape.tiny);
  const bool left = shape.layout == "left";
  const Strided rows = lines_of(a, left, shape.op[0] == 'N');
  const Strided cols = lines_of(b, left, shape.op[1] != 'N');
  const ExactProduct exact{left ? cols : rows, left ? rows : cols, shape.k, product_.data()};
  Kokkos::parallel_for("oblong_bench::exact_product", Range(0, exact.items()), exact);
}

double Operands::bytes_needed(const Shape& shape) {
  Shape each_once = shape;
  each_once.beta = 0;
  return least_bytes(each_once) +
         sizeof(double) * static_cast<double>(shape.m) * static_cast<double>(shape.n);
}

void Operands::reset_c() const {
  if (static_cast<float>(shape.beta) == 0) {
    Kokkos::deep_copy(c.elements, std::numeric_limits<float>::quiet_NaN());
  } else {
    fill(c, seed_c, shape, 0);
  }
}

Errors Operands::errors_of_c() const {
  double off_squares = 0;
  double squares = 0;
  double worst = 0;
  Kokkos::parallel_reduce(
      "oblong_bench::compare", Range(0, shape.m * shape.n),
      Compare{c.elements.data(), product_.data(), static_cast<float>(shape.beta)}, off_squares,
      squares, Kokkos::Max<double>(worst));
  Kokkos::fence();
  return {std::sqrt(off_squares / squares), worst};
}

}  // namespace oblong::bench
