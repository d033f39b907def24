// update_and_project and orthonormalize on host matrices, and what their results must satisfy.
#pragma once

#include <oblong/options.hpp>

#include "support/matrix.hpp"

namespace oblong::test {

struct BlockUpdateCase {
  Matrix v, c, w, r, g;
};

/// Small integers. The storages of V, W and the small matrices follow from the seed.
BlockUpdateCase integer_update(ScalarKind scalar, Index m, Index j, Index s, unsigned seed);
/// By plain loops.
BlockUpdateCase plainly_updated(ScalarKind scalar, BlockUpdateCase given);
BlockUpdateCase call_update_and_project(ScalarKind scalar, bool on_host, BlockUpdateCase given,
                                        const Options& options = {});
testing::AssertionResult same(const BlockUpdateCase& actual, const BlockUpdateCase& expected);

struct Factorisation {
  Matrix w, c, r;
  int status;
};

/// With NaN in C and R, and a status of -1.
Factorisation before_orthonormalize(const Matrix& v, const Matrix& w);
Factorisation call_orthonormalize(ScalarKind scalar, bool on_host, const Matrix& v, const Matrix& w,
                                  const Options& options = {});

/// Columns of cosines, or of complex exponentials, that are orthonormal to the scalar's rounding.
/// Column 0 of the whole set is constant.
Matrix fourier_columns(ScalarKind scalar, Index m, Index first, Index count,
                       Storage storage = Storage::columns);
/// A W for which [fourier_columns(0, j), W] has about that condition number.
Matrix conditioned_block(ScalarKind scalar, Index m, Index j, Index s, double condition,
                         Storage storage = Storage::columns);
Matrix rounded(ScalarKind scalar, Matrix matrix);

/// R is upper triangular with a positive diagonal, and each column of W_old - V C - W R is under
/// 100 u of W_old's.
testing::AssertionResult keeps_identity(ScalarKind scalar, const Matrix& v, const Matrix& old,
                                        const Factorisation& result);
/// That too, the status is 0, and every entry of [V W]^H W is within 100 u of [0; I].
testing::AssertionResult is_orthonormalized(ScalarKind scalar, const Matrix& v, const Matrix& old,
                                            const Factorisation& result);

}  // namespace oblong::test
