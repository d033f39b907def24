// A shape's random matrices, and the check of a contender's C against a wider product.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <optional>

#include "measure/conditions.hpp"
#include "measure/shape.hpp"

namespace oblong::bench {

/// Calls `use` with a zero of the shape's scalar.
template <class Use>
void with_scalar(const Shape& shape, const Use& use) {
  if (is_complex(shape)) {
    is_double(shape) ? use(Kokkos::complex<double>{}) : use(Kokkos::complex<float>{});
  } else {
    is_double(shape) ? use(double{}) : use(float{});
  }
}

template <class Use>
void with_layout(const Shape& shape, const Use& use) {
  shape.layout == "left" ? use(Kokkos::LayoutLeft()) : use(Kokkos::LayoutRight());
}

/// Matrices as they are stored, before their mode applies.
struct Stored {
  Kokkos::View<char*> bytes;
  std::int64_t rows, cols, count;

  template <class Scalar>
  [[nodiscard]] Scalar* data() const {
    return reinterpret_cast<Scalar*>(bytes.data());
  }
  template <class Scalar, class Layout>
  [[nodiscard]] Kokkos::View<Scalar**, Layout> as() const {
    return Kokkos::View<Scalar**, Layout>(data<Scalar>(), rows, cols);
  }
  template <class Scalar, class Layout>
  [[nodiscard]] Kokkos::View<Scalar***, Layout> as_batch(bool last) const {
    using View = Kokkos::View<Scalar***, Layout>;
    return last ? View(data<Scalar>(), rows, cols, count) : View(data<Scalar>(), count, rows, cols);
  }
};

/// A matrix of one column, as gemv takes it.
template <class View>
auto as_vector(const View& column) {
  return Kokkos::View<typename View::value_type*, typename View::array_layout>(column.data(),
                                                                               column.extent(0));
}

struct Errors {
  /// Relative to the exact result, in the Frobenius norm.
  double overall;
  /// The largest of any element, relative to |A| |B| + |beta| |C|. Infinite for a NaN.
  /// In uniform data no terms cancel, so |A B| stands in for |A| |B|.
  double worst;
};

class Operands {
 public:
  explicit Operands(const Shape& shape, Data data = Data::uniform);

  static double bytes_needed(const Shape& shape, Data data);

  /// Gives C its first values: uniform ones, or NaN if beta is 0, which shows an unwritten element.
  void reset_c() const;
  /// Of one product since reset_c.
  [[nodiscard]] Errors errors_of_c() const;

  /// Calls `gemm(mode_a, mode_b, A, B, beta, C)` with Views of the shape's scalar and layout.
  /// For a single product.
  template <class Gemm>
  void pass_to(const Gemm& gemm) const {
    with_scalar(shape, [&](auto zero) {
      with_layout(shape, [&](auto layout) { pass_as<decltype(zero), decltype(layout)>(gemm); });
    });
  }

  /// The same memory as a single product, if it is one or a shared input lets its batch fold.
  [[nodiscard]] std::optional<Operands> as_one_product() const;

  Shape shape;
  /// For a Gram matrix, B is a copy of A.
  Stored a, b, c;
  /// Empty unless oblong multiplies in place.
  Stored v;

 private:
  template <class Scalar, class Layout, class Gemm>
  void pass_as(const Gemm& gemm) const {
    const char mode_a[] = {shape.op[0], '\0'};
    const char mode_b[] = {shape.op[1], '\0'};
    gemm(mode_a, mode_b, a.as<Scalar, Layout>(), b.as<Scalar, Layout>(),
         static_cast<Scalar>(shape.beta), c.as<Scalar, Layout>());
  }

  Kokkos::View<double*> product_;     // op(A) op(B), laid out as C; see exact_product.hpp
  Kokkos::View<double*> magnitudes_;  // |op(A)| |op(B)|, likewise; empty for uniform data
};

}  // namespace oblong::bench
