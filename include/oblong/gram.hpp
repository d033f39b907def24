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
void gram(const Space& space, const char* mode, detail::CoefficientOf<AView, CView> alpha,
          const AView& A, detail::CoefficientOf<AView, CView> beta, const CView& C,
          const Options& options = {}) {
  const detail::Call call = detail::make_gram_call<Space>("oblong::gram", mode, A, C);
  detail::dispatch<detail::Operation::gram, AView, AView, CView>(space, call, alpha, beta, options);
}

/// The same, on the default instance of C's execution space.
template <class AView, class CView>
void gram(const char* mode, detail::CoefficientOf<AView, CView> alpha, const AView& A,
          detail::CoefficientOf<AView, CView> beta, const CView& C, const Options& options = {}) {
  oblong::gram(detail::default_instance<CView>("oblong::gram"), mode, alpha, A, beta, C, options);
}

/// Computes the Gram matrix of a tensor along one of its indices:
/// G(i, j) = alpha * sum X(.., i, ..) * conj(X(.., j, ..)) + beta * G(i, j).
///
/// i and j stand at index `mode`, counted from 0, and the sum runs over all other indices.
/// X is a View of rank 2 to 8, or a DynRankView. Otherwise the rules of oblong::gram apply.
template <class Space, class XView, class GView, detail::IfExecutionSpace<Space> = 0>
void mode_gram(const Space& space, std::ptrdiff_t mode, detail::CoefficientOf<XView, GView> alpha,
               const XView& X, detail::CoefficientOf<XView, GView> beta, const GView& G,
               const Options& options = {}) {
  static_assert(detail::may_have_rank<XView>(2, detail::most_rank),
                "oblong: X must have a rank from 2 to 8");
  static_assert(detail::may_have_rank<GView>(2, 2), "oblong: G must have rank 2");
  detail::Call call =
      detail::make_tensor_call<Space>("oblong::mode_gram", "N", "C", X, X, G, {"X", "X", "G"});
  call.index = mode;
  detail::dispatch<detail::Operation::mode_gram, XView, XView, GView>(space, call, alpha, beta,
                                                                      options);
}

/// The same, on the default instance of G's execution space.
template <class XView, class GView>
void mode_gram(std::ptrdiff_t mode, detail::CoefficientOf<XView, GView> alpha, const XView& X,
               detail::CoefficientOf<XView, GView> beta, const GView& G,
               const Options& options = {}) {
  oblong::mode_gram(detail::default_instance<GView>("oblong::mode_gram"), mode, alpha, X, beta, G,
                    options);
}

}  // namespace oblong
