#include <oblong/orthonormalize.hpp>
#include <oblong/update_and_project.hpp>

#include "support/block_views.hpp"

namespace oblong::test {

BlockUpdateCase call_update_and_project(ScalarKind scalar, bool on_host, BlockUpdateCase given,
                                        const Options& options) {
  const auto call = [&](const auto&... views) { oblong::update_and_project(views..., options); };
  with_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    given = on_host ? update_views<Scalar, Host>(given, call)
                    : update_views<Scalar, Device>(given, call);
  });
  return given;
}

Factorisation call_orthonormalize(ScalarKind scalar, bool on_host, const Matrix& v, const Matrix& w,
                                  const Options& options) {
  const auto call = [&](const auto&... views) { oblong::orthonormalize(views..., options); };
  Factorisation result = before_orthonormalize(v, Matrix(0, 0));
  with_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    result =
        on_host ? factor_views<Scalar, Host>(v, w, call) : factor_views<Scalar, Device>(v, w, call);
  });
  return result;
}

}  // namespace oblong::test
