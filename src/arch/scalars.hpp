// The scalars that the library is compiled for.
#pragma once

#include <oblong/detail/scalars.hpp>

#include "problem/formats.hpp"

#if OBLONG_COMPILES_FLOAT
#define OBLONG_FOR_FLOAT(apply, with) apply(with, float)
#else
#define OBLONG_FOR_FLOAT(apply, with)
#endif

#if OBLONG_COMPILES_DOUBLE
#define OBLONG_FOR_DOUBLE(apply, with) apply(with, double)
#else
#define OBLONG_FOR_DOUBLE(apply, with)
#endif

#if OBLONG_COMPILES_CFLOAT
#define OBLONG_FOR_CFLOAT(apply, with) apply(with, ComplexFloat)
#else
#define OBLONG_FOR_CFLOAT(apply, with)
#endif

#if OBLONG_COMPILES_CDOUBLE
#define OBLONG_FOR_CDOUBLE(apply, with) apply(with, ComplexDouble)
#else
#define OBLONG_FOR_CDOUBLE(apply, with)
#endif

/// Expands to `apply(with, Scalar)` for each scalar.
#define OBLONG_FOR_EACH_SCALAR(apply, with) \
  OBLONG_FOR_FLOAT(apply, with)             \
  OBLONG_FOR_CFLOAT(apply, with) OBLONG_FOR_DOUBLE(apply, with) OBLONG_FOR_CDOUBLE(apply, with)

namespace oblong::detail {

/// Calls `use` with a zero of that scalar, if the library is compiled for it.
template <class Use>
void with_compiled_scalar([[maybe_unused]] ScalarKind kind, [[maybe_unused]] const Use& use) {
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define OBLONG_USE(unused, Scalar) \
  if (kind == kind_of<Scalar>) use(Scalar{});
  // NOLINTEND(bugprone-macro-parentheses)
  OBLONG_FOR_EACH_SCALAR(OBLONG_USE, )
#undef OBLONG_USE
}

/// Of Format::narrow.
template <class Scalar>
using Narrow = std::conditional_t<is_complex<Scalar>, RealOf<Scalar>, float>;

}  // namespace oblong::detail
