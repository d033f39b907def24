// A shape's random matrices, and the check of a contender's C against a product in double.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "shape.hpp"

namespace oblong::bench {

/// A matrix as it is stored, before its mode applies.
struct Stored {
  Kokkos::View<float*> elements;
  std::int64_t rows, cols;

  template <class Layout>
  [[nodiscard]] Kokkos::View<float**, Layout> as() const {
    return Kokkos::View<float**, Layout>(elements.data(), rows, cols);
  }
};

struct Errors {
  /// Relative, in the Frobenius norm.
  double overall;
  /// The largest of any element, relative to |A| |B| + |beta| |C|. Infinite for a NaN.
  double worst;
};

class Operands {
 public:
  /// Elements are uniform in [0, 1).
  explicit Operands(const Shape& shape);

  static double bytes_needed(const Shape& shape);

  /// Gives C its first values: random ones, or NaN if beta is 0, which shows an unwritten element.
  void reset_c() const;
  /// Of one product since reset_c.
  [[nodiscard]] Errors errors_of_c() const;

  /// Calls `gemm(mode_a, mode_b, A, B, beta, C)` with Views of the shape's layout.
  template <class Gemm>
  void pass_to(const Gemm& gemm) const {
    shape.layout == "left" ? pass_as<Kokkos::LayoutLeft>(gemm) : pass_as<Kokkos::LayoutRight>(gemm);
  }

  const Shape shape;
  const Stored a, b, c;

 private:
  template <class Layout, class Gemm>
  void pass_as(const Gemm& gemm) const {
    const char mode_a[] = {shape.op[0], '\0'};
    const char mode_b[] = {shape.op[1], '\0'};
    gemm(mode_a, mode_b, a.as<Layout>(), b.as<Layout>(), static_cast<float>(shape.beta),
         c.as<Layout>());
  }

  Kokkos::View<double*> product_;  // op(A) op(B), laid out as C
};

}  // namespace oblong::bench
