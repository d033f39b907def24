// OpenBLAS's routines for update_and_project and orthonormalize.
#include "peers/composed.hpp"

#ifdef OBLONG_HAS_OPENBLAS

#include <cblas.h>

#include <complex>

#ifdef OBLONG_HAS_OPENBLAS_LAPACK
#include <f77blas.h>
#endif

namespace oblong::bench {
namespace {

CBLAS_TRANSPOSE mode_of(char letter) { return letter == 'N' ? CblasNoTrans : CblasConjTrans; }

// CBLAS takes a real coefficient by value, and a complex one by its address.
template <class Real>
Real argument(Real value) {
  return value;
}
template <class Real>
const void* argument(const std::complex<Real>& value) {
  return &value;
}

template <class Scalar, class Gemm, class Trsm>
Routines routines_of(Gemm gemm, Trsm trsm) {
  using Real = detail::RealOf<Scalar>;
  Routines routines{{}, {}, {}, "LAPACK"};
  routines.gemm = [gemm](char mode_a, char mode_b, double alpha, const ColumnMajor& a,
                         const ColumnMajor& b, double beta, const ColumnMajor& c) {
    const Scalar factors[] = {static_cast<Real>(alpha), static_cast<Real>(beta)};
    gemm(CblasColMajor, mode_of(mode_a), mode_of(mode_b), c.rows, c.cols,
         mode_a == 'N' ? a.cols : a.rows, argument(factors[0]), static_cast<Real*>(a.data),
         a.leading, static_cast<Real*>(b.data), b.leading, argument(factors[1]),
         static_cast<Real*>(c.data), c.leading);
  };
  routines.trsm = [trsm](bool upper, const ColumnMajor& t, const ColumnMajor& x) {
    const Scalar one = 1;
    trsm(CblasColMajor, upper ? CblasRight : CblasLeft, upper ? CblasUpper : CblasLower,
         CblasNoTrans, CblasNonUnit, x.rows, x.cols, argument(one), static_cast<Real*>(t.data),
         t.leading, static_cast<Real*>(x.data), x.leading);
  };
  return routines;
}

Routines routines_for(const Shape& shape) {
  if (is_complex(shape)) {
    return is_double(shape) ? routines_of<std::complex<double>>(cblas_zgemm, cblas_ztrsm)
                            : routines_of<std::complex<float>>(cblas_cgemm, cblas_ctrsm);
  }
  return is_double(shape) ? routines_of<double>(cblas_dgemm, cblas_dtrsm)
                          : routines_of<float>(cblas_sgemm, cblas_strsm);
}

#ifdef OBLONG_HAS_OPENBLAS_LAPACK
template <class Real, class Potrf>
Routines::Potrf factorising_with(Potrf potrf) {
  return [potrf](bool upper, const ColumnMajor& g, int* info) {
    char triangle = upper ? 'U' : 'L';
    blasint side = g.rows;
    blasint leading = g.leading;
    blasint failed_column = 0;
    potrf(&triangle, &side, static_cast<Real*>(g.data), &leading, &failed_column);
    *info = static_cast<int>(failed_column);
  };
}

Routines::Potrf potrf_for(const Shape& shape) {
  if (is_double(shape))
    return factorising_with<double>(is_complex(shape) ? BLASFUNC(zpotrf) : BLASFUNC(dpotrf));
  return factorising_with<float>(is_complex(shape) ? BLASFUNC(cpotrf) : BLASFUNC(spotrf));
}
#endif

}  // namespace

PeerCall openblas_block_call(const BlockOperands& operands) {
  Routines routines = routines_for(operands.shape);
#ifdef OBLONG_HAS_OPENBLAS_LAPACK
  routines.potrf = potrf_for(operands.shape);
#endif
  return composed(operands, routines);
}

}  // namespace oblong::bench

#else

namespace oblong::bench {

PeerCall openblas_block_call(const BlockOperands& /*operands*/) { return {}; }

}  // namespace oblong::bench

#endif
