#pragma once

#include <oblong/detail/dispatch.hpp>
#include <oblong/error.hpp>

namespace oblong {

/// Computes y = alpha * op(A) * x + beta * y, with KokkosBlas::gemv's arguments.
///
/// op(A) is m x k. x and y have rank 1 and any stride, with k and m elements; either may be empty.
/// The mode, the scalars and all other rules are those of oblong::gemm, so an empty x leaves
/// beta * y.
///
/// \throws oblong::Error on a bad mode or shape, or if y shares elements with A, x or itself.
///         y is then unchanged.
template <class Space, class AView, class XView, class YView, detail::IfExecutionSpace<Space> = 0>
void gemv(const Space& space, const char* mode, detail::CoefficientOf<AView, XView, YView> alpha,
          const AView& A, const XView& x, detail::CoefficientOf<AView, XView, YView> beta,
          const YView& y, const Options& options = {}) {
  const detail::Call call = detail::make_gemv_call<Space>("oblong::gemv", mode, A, x, y);
  detail::dispatch<detail::Operation::gemv, AView, XView, YView>(space, call, alpha, beta, options);
}

/// The same, on the default instance of y's execution space.
template <class AView, class XView, class YView>
void gemv(const char* mode, detail::CoefficientOf<AView, XView, YView> alpha, const AView& A,
          const XView& x, detail::CoefficientOf<AView, XView, YView> beta, const YView& y,
          const Options& options = {}) {
  oblong::gemv(detail::default_instance<YView>("oblong::gemv"), mode, alpha, A, x, beta, y,
               options);
}

}  // namespace oblong
