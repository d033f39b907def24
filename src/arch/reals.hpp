// The parts of the scalars that the library is compiled for. It knows no Kokkos.
#pragma once

#include <oblong/detail/config.hpp>

#if OBLONG_COMPILES_FLOAT || OBLONG_COMPILES_CFLOAT
#define OBLONG_FOR_SINGLE(apply) apply(float)
#else
#define OBLONG_FOR_SINGLE(apply)
#endif

#if OBLONG_COMPILES_DOUBLE || OBLONG_COMPILES_CDOUBLE
#define OBLONG_FOR_EACH_REAL(apply) OBLONG_FOR_SINGLE(apply) apply(double)
#else
#define OBLONG_FOR_EACH_REAL(apply) OBLONG_FOR_SINGLE(apply)
#endif
