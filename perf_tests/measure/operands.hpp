// A shape's random matrices, and the check of a contender's C against a wider product.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <oblong/detail/scalars.hpp>
#include <optional>
#include <string>
#include <utility>

#include "measure/conditions.hpp"
#include "measure/exact_product.hpp"
#include "measure/mixes.hpp"
#include "measure/random.hpp"
#include "measure/shape.hpp"

namespace oblong::bench {

using Range = Kokkos::RangePolicy<Kokkos::IndexType<Index>>;

/// Calls `use` with a zero of the shape's scalar.
template <class Use>
void with_scalar(const Shape& shape, const Use& use) {
  if (is_complex(shape)) {
    is_double(shape) ? use(Kokkos::complex<double>{}) : use(Kokkos::complex<float>{});
  } else {
    is_double(shape) ? use(double{}) : use(float{});
  }
}

/// Calls `use` with a zero of the scalar's real type, and the number of its parts as a constant.
template <class Use>
void with_parts(const Shape& shape, const Use& use) {
  with_scalar(shape, [&](auto zero) {
    using Scalar = decltype(zero);
    constexpr int parts = detail::is_complex<Scalar> ? 2 : 1;
    use(detail::RealOf<Scalar>{}, std::integral_constant<int, parts>());
  });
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

/// Of the shape's scalar, and not initialised.
Stored allocate_matrix(const std::string& label, const Shape& shape, Index rows, Index cols);

void fill_input(const Stored& x, Data data, Seed seed, const Shape& shape);
/// With uniform values, or NaN if beta is 0, which shows an unwritten element.
void fill_output(const Stored& c, const Shape& shape);

/// Between neighbours in one matrix, and between matrices.
inline std::pair<Index, Index> strides_of(const Stored& x, const Shape& shape) {
  if (x.count == 1) return {1, 0};
  return shape.order == "interleaved" ? std::pair(x.count, Index{1})
                                      : std::pair(Index{1}, x.rows * x.cols);
}

template <class Real, int Parts>
Lines<Real, Parts> lines_of(const Stored& matrix, const Shape& shape, bool lines_are_rows,
                            char mode) {
  const auto [step, batch_stride] = strides_of(matrix, shape);
  const Index row_stride = step * (shape.layout == "left" ? 1 : matrix.cols);
  const Index col_stride = step * (shape.layout == "left" ? matrix.rows : 1);
  if (lines_are_rows)
    return {matrix.data<Real>(), matrix.rows, row_stride, col_stride, batch_stride, mode == 'C'};
  return {matrix.data<Real>(), matrix.cols, col_stride, row_stride, batch_stride, mode == 'C'};
}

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

  /// Gives C its first values.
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

  /// The same values in the types that the shape names. `take_c` brings a result there to `c`.
  [[nodiscard]] Operands as_stored() const;
  void take_c() const;

  Shape shape;
  /// In the type of the sums. For a Gram matrix, B is a copy of A.
  Stored a, b, c;
  /// Empty unless oblong multiplies in place. It has room for the type of the sums.
  Stored v;

 private:
  template <class Scalar, class Layout, class Gemm>
  void pass_as(const Gemm& gemm) const {
    const char mode_a[] = {shape.op[0], '\0'};
    const char mode_b[] = {shape.op[1], '\0'};
    gemm(mode_a, mode_b, a.as<Scalar, Layout>(), b.as<Scalar, Layout>(),
         static_cast<Scalar>(shape.beta), c.as<Scalar, Layout>());
  }

  [[nodiscard]] Elements in_sums(const Stored& x) const {
    return {x.bytes, kinds_in(shape.type).sum};
  }

  Elements stored_a_, stored_b_, stored_c_;
  Kokkos::View<double*> product_;     // op(A) op(B), laid out as C; see exact_product.hpp
  Kokkos::View<double*> magnitudes_;  // |op(A)| |op(B)|, likewise; empty for uniform data
};

}  // namespace oblong::bench
