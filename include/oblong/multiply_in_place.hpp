#pragma once

#include <oblong/detail/dispatch.hpp>
#include <oblong/error.hpp>

namespace oblong {

/// Computes V(:, 0:n) = alpha * V(:, 0:k) * op(Q), where op(Q) is k x n, without a copy of V.
///
/// V has at least max(k, n) columns, and those from n on keep their values. `mode` is that of Q.
/// With alpha == 0 or k == 0 nothing is read, and the n columns become 0. Otherwise the rules of
/// oblong::gemm apply.
///
/// \throws oblong::Error on a bad mode, if V has too few columns or shares elements with itself,
///         or if Q shares any with the columns to be written. V is then unchanged.
template <class Space, class VView, class QView, detail::IfExecutionSpace<Space> = 0>
void multiply_in_place(const Space& space, const char* mode,
                       detail::CoefficientOf<VView, QView> alpha, const VView& V, const QView& Q,
                       const Options& options = {}) {
  const detail::Call call =
      detail::make_call<Space>("oblong::multiply_in_place", "N", mode, V, Q, V, {"V", "Q", "V"});
  detail::dispatch<detail::Operation::in_place, VView, QView, VView>(space, call, alpha,
                                                                     decltype(alpha){}, options);
}

/// The same, on the default instance of V's execution space.
template <class VView, class QView>
void multiply_in_place(const char* mode, detail::CoefficientOf<VView, QView> alpha, const VView& V,
                       const QView& Q, const Options& options = {}) {
  oblong::multiply_in_place(detail::default_instance<VView>("oblong::multiply_in_place"), mode,
                            alpha, V, Q, options);
}

}  // namespace oblong
