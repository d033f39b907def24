#pragma once

#include <oblong/detail/dispatch.hpp>
#include <oblong/error.hpp>

namespace oblong {

/// Computes a Gram matrix: C = alpha * P + beta * C, where P is A * A^H with a `mode` of N,
/// A^H * A with C, and A^T * A with T.
///
/// Both triangles of C are written, each from its own old value. P mirrors bit for bit, and with N
/// or C its diagonal is real. Otherwise the rules of oblong::gemm apply.
///
/// \throws oblong::Error on a bad mode or shape, or if C shares elements with A or itself.
///         C is then unchanged.
template <class Space, class AView, class CView, detail::IfExecutionSpace<Space> = 0>
void gram(const Space& space, const char* mode, detail::Sum<AView, CView> alpha, const AView& A,
          detail::Sum<AView, CView> beta, const CView& C, const Options& options = {}) {
  const detail::Call call = detail::make_call<Space>(
      "oblong::gram", mode, detail::other_gram_mode(mode), A, A, C, {"A", "A", "C"});
  detail::dispatch<detail::Operation::gram, AView, AView, CView>(space, call, alpha, beta, options);
}

/// The same, on the default instance of C's execution space.
template <class AView, class CView>
void gram(const char* mode, detail::Sum<AView, CView> alpha, const AView& A,
          detail::Sum<AView, CView> beta, const CView& C, const Options& options = {}) {
  oblong::gram(detail::default_instance<CView>("oblong::gram"), mode, alpha, A, beta, C, options);
}

}  // namespace oblong
