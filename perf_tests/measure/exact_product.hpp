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
  [[nodiscard]] KOKKOS_FUNCTION double modulus(Index matrix, Index line, Index k) const {
    const double real = at(matrix, line, k, 0);
    return Parts == 1 ? fabs(real) : hypot(real, at(matrix, line, k, Parts - 1));
  }
};

template <class Real>
inline constexpr int words_for = sizeof(Real) / sizeof(float);

/// Cuts a product into work items, each of which adds one chunk of k to a square of elements.
template <class Real, int Parts>
struct WorkItems {
  static constexpr int side = 4 / Parts;
  static constexpr Index chunk = 2048;
  Lines<Real, Parts> slow, fast;  // the operands along C's slow and fast index
  Index k, batch;
  Index element_stride, batch_stride;  // of C

  struct Item {
    Index matrix, row, col, first_k, end_k;
  };

  [[nodiscard]] KOKKOS_FUNCTION static Index groups(const Lines<Real, Parts>& operand) {
    return (operand.extent + side - 1) / side;
  }
  [[nodiscard]] KOKKOS_FUNCTION Index items_per_matrix() const {
    return groups(slow) * groups(fast) * ((k - 1) / chunk + 1);
  }
  [[nodiscard]] Index count() const { return batch * items_per_matrix(); }

  [[nodiscard]] KOKKOS_FUNCTION Item at(Index number) const {
    const Index in_matrix = number % items_per_matrix();
    const Index first = in_matrix / groups(fast) / groups(slow) * chunk;
    return {number / items_per_matrix(), in_matrix / groups(fast) % groups(slow) * side,
            in_matrix % groups(fast) * side, first, first + chunk < k ? first + chunk : k};
  }
  /// Where element i of the item's square lies in C, or -1 if beyond its edge.
  [[nodiscard]] KOKKOS_FUNCTION Index place(const Item& item, int i) const {
    const Index row = item.row + i / side;
    const Index col = item.col + i % side;
    if (row >= slow.extent || col >= fast.extent) return -1;
    return item.matrix * batch_stride + (row * fast.extent + col) * element_stride;
  }
};

/// |A| |B|, which scales the rounding errors of a sum however much its terms cancel.
template <class Real, int Parts>
struct MagnitudeProduct {
  static constexpr int side = WorkItems<Real, Parts>::side;
  WorkItems<Real, Parts> items;
  double* magnitudes;

  KOKKOS_FUNCTION void operator()(Index number) const {
    const auto item = items.at(number);
    double sums[side * side] = {};
    for (Index p = item.first_k; p < item.end_k; ++p) {
      double x[side];
      double y[side];
      for (int i = 0; i < side; ++i) {
        x[i] = items.slow.modulus(item.matrix, item.row + i, p);
        y[i] = items.fast.modulus(item.matrix, item.col + i, p);
      }
      for (int i = 0; i < side * side; ++i) sums[i] += x[i / side] * y[i % side];
    }
    for (int i = 0; i < side * side; ++i) {
      const Index place = items.place(item, i);
      if (place >= 0) Kokkos::atomic_add(magnitudes + place, sums[i]);
    }
  }
};

template <class Real, int Parts>
struct ExactProduct {
  static constexpr int side = WorkItems<Real, Parts>::side;
  static constexpr int words = words_for<Real>;
  WorkItems<Real, Parts> items;
  double* product;
  /// |A| |B|, or null if no value is much above 1, so that the number of terms bounds a sum.
  const double* magnitudes;
  double terms_bound = std::exp2(std::ceil(
      std::log2(static_cast<double>(items.k * (items.batch_stride == 0 ? items.batch : 1)))));

  // Above any sum. A first word that starts from it keeps one unit in the last place, so that what
  // it drops is known, and first words add exactly.
  [[nodiscard]] KOKKOS_FUNCTION double offset(Index place) const {
    const double bound = magnitudes == nullptr || place < 0 ? terms_bound : magnitudes[place];
    return words == 1 ? 0 : 8 * bound;
  }

  KOKKOS_FUNCTION static void add(double (&sum)[words], double x, double y) {
    if constexpr (words == 1) {
      sum[0] += x * y;
    } else {
      const double rounded = fma(x, y, sum[0]);
      sum[1] += fma(x, y, sum[0] - rounded);
      sum[0] = rounded;
    }
  }

  KOKKOS_FUNCTION void operator()(Index number) const {
    const auto item = items.at(number);
    double sums[side * side][Parts][words] = {};
    for (int i = 0; i < side * side * Parts; ++i)
      sums[i / Parts][i % Parts][0] = offset(items.place(item, i / Parts));
    for (Index p = item.first_k; p < item.end_k; ++p) {
      for (int i = 0; i < side * side; ++i) {
        for (int pair = 0; pair < Parts * Parts; ++pair) {
          const double x = items.slow.at(item.matrix, item.row + i / side, p, pair / 2);
          const double y = items.fast.at(item.matrix, item.col + i % side, p, pair % 2);
          add(sums[i][pair / 2 ^ pair % 2], pair == 3 ? -x : x, y);
        }
      }
    }
    for (int i = 0; i < side * side; ++i) {
      const Index place = items.place(item, i);
      if (place < 0) continue;
      double* element = product + place * Parts * words;
      for (int j = 0; j < Parts * words; ++j) {
        Kokkos::atomic_add(element + j,
                           sums[i][j / words][j % words] - (j % words == 0 ? offset(place) : 0));
      }
    }
  }
};

}  // namespace oblong::bench
