// Between host matrices and Views on the default execution space.
#pragma once

#include <Kokkos_Core.hpp>
#include <string>

#include "support/matrix.hpp"

namespace oblong::test {

template <class Layout = Kokkos::LayoutRight, class Space = Kokkos::DefaultExecutionSpace>
Kokkos::View<float**, Layout, Space> to_view(const Matrix& matrix, const std::string& label = "") {
  Kokkos::View<float**, Layout, Space> view(label, matrix.rows, matrix.cols);
  const auto mirror = Kokkos::create_mirror_view(view);
  for (Index i = 0; i < matrix.rows; ++i) {
    for (Index j = 0; j < matrix.cols; ++j) mirror(i, j) = matrix(i, j);
  }
  Kokkos::deep_copy(view, mirror);
  return view;
}

template <class View>
Matrix to_matrix(const View& view) {
  Kokkos::fence();
  const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return Matrix(view.extent(0), view.extent(1)).fill([&](Index i, Index j) {
    return mirror(i, j);
  });
}

inline Matrix filled(Index rows, Index cols, float value) {
  return {rows, cols, Storage::rows, value};
}

}  // namespace oblong::test
