#pragma once

#include <oblong/detail/dispatch.hpp>
#include <oblong/error.hpp>

namespace oblong {

/// Computes C(i, :, :) = alpha * op(A(i, :, :)) * op(B(i, :, :)) + beta * C(i, :, :) for every i.
///
/// A or B may have rank 2: one matrix for the whole batch. With Options::batch_index, i is the last
/// index instead. The batch may be empty. Otherwise the rules of oblong::gemm apply.
///
/// \throws oblong::Error on a bad mode or shape, or if C shares elements with A, B or itself.
///         C is then unchanged.
template <class Space, class AView, class BView, class CView, detail::IfExecutionSpace<Space> = 0>
void batched_gemm(const Space& space, const char* mode_a, const char* mode_b,
                  detail::CoefficientOf<AView, BView, CView> alpha, const AView& A, const BView& B,
                  detail::CoefficientOf<AView, BView, CView> beta, const CView& C,
                  const Options& options = {}) {
  static_assert(detail::may_have_rank<AView>(2, 3) && detail::may_have_rank<BView>(2, 3),
                "oblong: A and B must have rank 2 or 3");
  static_assert(detail::may_have_rank<CView>(3, 3), "oblong: C must have rank 3");
  detail::Call call = detail::make_tensor_call<Space>("oblong::batched_gemm", mode_a, mode_b, A, B,
                                                      C, {"A", "B", "C"});
  call.index = options.batch_index == BatchIndex::last ? 2 : 0;
  detail::dispatch<detail::Operation::batched, AView, BView, CView>(space, call, alpha, beta,
                                                                    options);
}

/// The same, on the default instance of C's execution space.
template <class AView, class BView, class CView>
void batched_gemm(const char* mode_a, const char* mode_b,
                  detail::CoefficientOf<AView, BView, CView> alpha, const AView& A, const BView& B,
                  detail::CoefficientOf<AView, BView, CView> beta, const CView& C,
                  const Options& options = {}) {
  oblong::batched_gemm(detail::default_instance<CView>("oblong::batched_gemm"), mode_a, mode_b,
                       alpha, A, B, beta, C, options);
}

}  // namespace oblong
