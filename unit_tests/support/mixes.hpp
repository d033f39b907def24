// Operands of mixed scalars.
#pragma once

#include <cmath>

#include "support/views.hpp"

namespace oblong::test {

using Half = Kokkos::Experimental::half_t;
#if KOKKOS_VERSION >= 30600
using Bhalf = Kokkos::Experimental::bhalf_t;
#else
using Bhalf = float;
#endif

template <class Element>
Matrix integers_of(Index rows, Index cols, Storage storage, unsigned seed) {
  return Matrix(rows, cols, storage).fill_with_integers(seed, detail::is_complex<Element>);
}

/// Whether `actual` is `exact` rounded to C's type. A guard of 16 bits cannot tell one NaN from
/// another.
template <class C>
testing::AssertionResult is_rounded(Matrix actual, Matrix exact) {
  if constexpr (sizeof(C) == 2) {
    for (std::size_t i = 0; i < exact.cells.size(); ++i) {
      Value& cell = exact.cells[i];
      if (!std::isnan(cell.real())) {
        cell = to_value(from_value<C>(cell));
      } else if (std::isnan(actual.cells[i].real())) {
        actual.cells[i] = cell;
      }
    }
  }
  return same(actual, exact);
}

template <class C>
inline constexpr ScalarKind exact_kind =
    detail::is_complex<C> ? ScalarKind::complex64 : ScalarKind::float64;

}  // namespace oblong::test
