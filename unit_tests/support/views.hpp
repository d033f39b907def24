// Between host matrices and Views.
#pragma once

#include <Kokkos_Core.hpp>
#include <oblong/detail/scalars.hpp>
#include <string>

#include "support/matrix.hpp"

namespace oblong::test {

using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;

template <class Scalar>
Scalar from_value(Value value) {
  if constexpr (detail::is_std_complex<Scalar>) {
    return Scalar(value);
  } else if constexpr (detail::is_complex<Scalar>) {
    return detail::convert<Scalar>(Kokkos::complex<double>(value));
  } else {
    return detail::convert<Scalar>(value.real());
  }
}

template <class Scalar>
Value to_value(const Scalar& scalar) {
  if constexpr (detail::is_complex<Scalar>) {
    return {scalar.real(), scalar.imag()};
  } else {
    return detail::convert<double>(scalar);
  }
}

/// Calls `use` with a zero of that scalar.
template <class Use>
void with_scalar(ScalarKind scalar, const Use& use) {
  if (is_complex_kind(scalar)) {
    is_single_kind(scalar) ? use(detail::ComplexFloat{}) : use(detail::ComplexDouble{});
  } else {
    is_single_kind(scalar) ? use(float{}) : use(double{});
  }
}

template <class Layout = Kokkos::LayoutRight, class Space = Device, class Scalar = float>
Kokkos::View<Scalar**, Layout, Space> to_view(const Matrix& matrix, const std::string& label = "") {
  Kokkos::View<Scalar**, Layout, Space> view(label, matrix.rows, matrix.cols);
  const auto mirror = Kokkos::create_mirror_view(view);
  for (Index i = 0; i < matrix.rows; ++i) {
    for (Index j = 0; j < matrix.cols; ++j) mirror(i, j) = from_value<Scalar>(matrix(i, j));
  }
  Kokkos::deep_copy(view, mirror);
  return view;
}

template <class Scalar, class Space = Device>
auto view_of(const Matrix& matrix) {
  return to_view<Kokkos::LayoutRight, Space, Scalar>(matrix);
}

template <class View>
Matrix to_matrix(const View& view) {
  Kokkos::fence();
  const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return Matrix(view.extent(0), view.extent(1)).fill([&](Index i, Index j) {
    return to_value(mirror(i, j));
  });
}

template <class View>
auto first_column(const View& matrix) {
  return Kokkos::subview(matrix, Kokkos::ALL, 0);
}

inline Matrix filled(Index rows, Index cols, Value value) {
  return {rows, cols, Storage::rows, value};
}

/// A matrix with its strides and guards. An input ends with its last element, where a memory
/// checker sees any load beyond it.
template <class Scalar, class Space>
class Copy {
 public:
  enum Role { input, output };

  Copy(const Matrix& matrix, Role role)
      : cells_(Kokkos::view_alloc(Kokkos::WithoutInitializing, "cells"),
               role == input ? matrix.end() : matrix.cells.size()),
        host_(cells_.size()),
        first_(matrix.first) {
    for (std::size_t i = 0; i < host_.size(); ++i) host_[i] = from_value<Scalar>(matrix.cells[i]);
    Kokkos::deep_copy(cells_, host_view());
  }

  [[nodiscard]] auto view(Index rows, Index row_stride, Index cols, Index col_stride) const {
    return Kokkos::View<Scalar**, Kokkos::LayoutStride, Space>(
        data(), Kokkos::LayoutStride(rows, row_stride, cols, col_stride));
  }

  [[nodiscard]] Scalar* data() const { return cells_.data() + first_; }

  /// The View that gives `x` under that mode.
  [[nodiscard]] auto stored(const Matrix& x, char mode) const {
    return mode == 'N' || mode == 'n' ? view(x.rows, x.row_stride, x.cols, x.col_stride)
                                      : view(x.cols, x.col_stride, x.rows, x.row_stride);
  }

  void copy_back(Matrix& matrix) {
    Kokkos::deep_copy(host_view(), cells_);
    for (std::size_t i = 0; i < host_.size(); ++i) matrix.cells[i] = to_value(host_[i]);
  }

 private:
  auto host_view() { return Kokkos::View<Scalar*, Host>(host_.data(), host_.size()); }

  Kokkos::View<Scalar*, Space> cells_;
  std::vector<Scalar> host_;
  Index first_;
};

}  // namespace oblong::test
