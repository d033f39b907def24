// Makes the public calls on test matrices.
#pragma once

#include <oblong/options.hpp>
#include <string>

#include "support/matrix.hpp"

namespace oblong::test {

/// Returns alpha A B + beta C from oblong::gemm. With a mode of T or C, the input's transpose is
/// passed, so C multiplies by its conjugate.
Matrix call_gemm(ScalarKind scalar, bool on_host, const std::string& modes, Value alpha,
                 const Matrix& a, const Matrix& b, Value beta, Matrix c,
                 const Options& options = {});
/// Likewise from oblong::gram, where `a` is the product's first factor.
Matrix call_gram(ScalarKind scalar, bool on_host, char mode, Value alpha, const Matrix& a,
                 Value beta, Matrix c, const Options& options = {});
/// Returns V after oblong::multiply_in_place, where `q` is op(Q).
Matrix call_in_place(ScalarKind scalar, bool on_host, char mode, Value alpha, Matrix v,
                     const Matrix& q, const Options& options = {});

}  // namespace oblong::test
