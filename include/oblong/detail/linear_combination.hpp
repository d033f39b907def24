// The arithmetic of every epilogue: alpha times the sum, plus beta times the old C.
#pragma once

#include <oblong/detail/problem.hpp>
#include <oblong/detail/scalars.hpp>

namespace oblong::detail {

/// The source is the old value of C. Kernels that overlap their loads of it use the terms singly.
template <class Scalar>
struct LinearCombination {
  Scalar alpha, beta;

  /// A beta of zero leaves C unread, so that NaNs in it do not spread.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool reads_source() const { return beta != Scalar{}; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Scalar product_term(const Scalar& sum) const {
    return times(alpha, sum);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Scalar source_term(const Scalar& source) const {
    return times(beta, source);
  }

  /// `source` must be zero unless reads_source().
  KOKKOS_FORCEINLINE_FUNCTION Scalar operator()(const Scalar& sum, const Scalar& source) const {
    return product_term(sum) + source_term(source);
  }

  /// The element may be of another type.
  template <class Element>
  KOKKOS_FORCEINLINE_FUNCTION void store(Element& c, Scalar sum) const {
    // A store to C could change the original, for all that the compiler knows.
    const LinearCombination copy = *this;
    Scalar result = copy.product_term(sum);
    if (copy.reads_source()) result += copy.source_term(convert<Scalar>(c));
    assign(c, result);
  }
};

template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION LinearCombination<Scalar> epilogue_of(const Problem<Scalar>& problem) {
  return {problem.alpha, problem.beta};
}

}  // namespace oblong::detail
