#pragma once

#include <oblong/detail/at_once.hpp>
#include <oblong/detail/dispatch.hpp>
#include <oblong/error.hpp>

namespace oblong {

/// Computes C = alpha * op(A) * op(B) + beta * C, with KokkosBlas::gemm's arguments.
///
/// op(A) is m x k, op(B) is k x n, C is m x n; any extent may be zero.
/// Of each mode one byte is read: N, T or C, in either case.
/// With beta == 0, C is not read. With alpha == 0 or k == 0, A and B are not read.
/// Work is queued on `space`: the operands must outlive it, and the host fences before reading C.
///
/// \throws oblong::Error on a bad mode or shape, or if C shares elements with A, B or itself.
///         C is then unchanged.
template <class Space, class AView, class BView, class CView, detail::IfExecutionSpace<Space> = 0>
void gemm(const Space& space, const char* mode_a, const char* mode_b,
          detail::CoefficientOf<AView, BView, CView> alpha, const AView& A, const BView& B,
          detail::CoefficientOf<AView, BView, CView> beta, const CView& C,
          const Options& options = {}) {
  if (detail::multiplies_at_once<Space>(mode_a, mode_b, alpha.value, A, B, beta.value, C, options))
    return;
  const detail::Call call = detail::make_call<Space>("oblong::gemm", mode_a, mode_b, A, B, C);
  detail::dispatch<detail::Operation::gemm, AView, BView, CView>(space, call, alpha, beta, options);
}

/// The same, on the default instance of C's execution space.
template <class AView, class BView, class CView>
void gemm(const char* mode_a, const char* mode_b, detail::CoefficientOf<AView, BView, CView> alpha,
          const AView& A, const BView& B, detail::CoefficientOf<AView, BView, CView> beta,
          const CView& C, const Options& options = {}) {
  // Making an instance can take as long as a small product.
  using Space = typename CView::execution_space;
  if (detail::multiplies_at_once<Space>(mode_a, mode_b, alpha.value, A, B, beta.value, C, options))
    return;
  oblong::gemm(detail::default_instance<CView>("oblong::gemm"), mode_a, mode_b, alpha, A, B, beta,
               C, options);
}

}  // namespace oblong
