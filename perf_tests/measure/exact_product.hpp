// The product that results are compared with. Each real number of it is one double for single
// precision, and the sum of two for double precision.
#pragma once

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdint>

namespace oblong::bench {

using Index = std::int64_t;

/// An operand's rows or columns, whose elements have `Parts` reals.
template <class Real, int Parts>
struct Lines {
  const Real* data;
  Index extent, line_stride, k_stride, batch_stride;
  bool conjugate;

  // A line beyond the last repeats it.
  [[nodiscard]] KOKKOS_FUNCTION double at(Index matrix, Index line, Index k, int part) const {
    const Index element =
        matrix * batch_stride + (line < extent ? line : extent - 1) * line_stride + k * k_stride;
    const double value = data[element * Parts + part];
    return conjugate && part == 1 ? -value : value;
  }
};

template <class Real>
inline constexpr int words_for = sizeof(Real) / sizeof(float);

/// Each work item adds one chunk of k to a square of elements.
template <class Real, int Parts>
struct ExactProduct {
  static constexpr int side = 4 / Parts;
  static constexpr int words = words_for<Real>;
  static constexpr Index chunk = 2048;
  Lines<Real, Parts> slow, fast;  // the operands along C's slow and fast index
  Index k, batch;
  double* product;
  Index element_stride, batch_stride;  // of the product
  // Above any sum. A first word that starts from it keeps one unit in the last place, so that what
  // it drops is known, and first words add exactly.
  double offset =
      words == 1
          ? 0
          : std::exp2(
                std::ceil(std::log2(static_cast<double>(k * (batch_stride == 0 ? batch : 1)))) + 3);

  [[nodiscard]] KOKKOS_FUNCTION static Index groups(const Lines<Real, Parts>& operand) {
    return (operand.extent + side - 1) / side;
  }
  [[nodiscard]] KOKKOS_FUNCTION Index items_per_matrix() const {
    return groups(slow) * groups(fast) * ((k - 1) / chunk + 1);
  }
  [[nodiscard]] Index items() const { return batch * items_per_matrix(); }

  KOKKOS_FUNCTION static void add(double (&sum)[words], double x, double y) {
    if constexpr (words == 1) {
      sum[0] += x * y;
    } else {
      const double rounded = fma(x, y, sum[0]);
      sum[1] += fma(x, y, sum[0] - rounded);
      sum[0] = rounded;
    }
  }

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Index matrix = item / items_per_matrix();
    item %= items_per_matrix();
    const Index col = item % groups(fast) * side;
    const Index row = item / groups(fast) % groups(slow) * side;
    const Index first = item / groups(fast) / groups(slow) * chunk;
    double sums[side * side][Parts][words] = {};
    for (int i = 0; i < side * side * Parts; ++i) sums[i / Parts][i % Parts][0] = offset;
    for (Index p = first; p < first + chunk && p < k; ++p) {
      for (int i = 0; i < side * side; ++i) {
        for (int pair = 0; pair < Parts * Parts; ++pair) {
          const double x = slow.at(matrix, row + i / side, p, pair / 2);
          const double y = fast.at(matrix, col + i % side, p, pair % 2);
          add(sums[i][pair / 2 ^ pair % 2], pair == 3 ? -x : x, y);
        }
      }
    }
    for (int i = 0; i < side * side; ++i) {
      if (row + i / side >= slow.extent || col + i % side >= fast.extent) continue;
      const Index place = (row + i / side) * fast.extent + col + i % side;
      double* element = product + (matrix * batch_stride + place * element_stride) * Parts * words;
      for (int j = 0; j < Parts * words; ++j) {
        Kokkos::atomic_add(element + j,
                           sums[i][j / words][j % words] - (j % words == 0 ? offset : 0));
      }
    }
  }
};

}  // namespace oblong::bench
