#pragma once

#include <oblong/detail/dispatch.hpp>
#include <oblong/error.hpp>

namespace oblong {

/// Multiplies a tensor by a matrix along one of its indices:
/// Y(.., j, ..) = alpha * sum over i of op(U)(j, i) * X(.., i, ..) + beta * Y(.., j, ..).
///
/// i and j stand at index `mode`, counted from 0. X and Y are Views of rank 2 to 8, or
/// DynRankViews, and are not copied. `mode_u` is N, T or C. Otherwise the rules of oblong::gemm
/// apply.
///
/// \throws oblong::Error on a bad mode or shape, or if Y shares elements with X, U or itself.
///         Y is then unchanged.
template <class Space, class XView, class UView, class YView, detail::IfExecutionSpace<Space> = 0>
void mode_product(const Space& space, std::ptrdiff_t mode, const char* mode_u,
                  detail::CoefficientOf<XView, UView, YView> alpha, const XView& X, const UView& U,
                  detail::CoefficientOf<XView, UView, YView> beta, const YView& Y,
                  const Options& options = {}) {
  static_assert(detail::may_have_rank<XView>(2, detail::most_rank) &&
                    detail::may_have_rank<YView>(2, detail::most_rank),
                "oblong: X and Y must have a rank from 2 to 8");
  if constexpr (!detail::has_dynamic_rank<XView> && !detail::has_dynamic_rank<YView>) {
    static_assert(static_cast<int>(XView::rank) == static_cast<int>(YView::rank),
                  "oblong: X and Y must have the same rank");
  }
  static_assert(detail::may_have_rank<UView>(2, 2), "oblong: U must have rank 2");
  detail::Call call = detail::make_tensor_call<Space>("oblong::mode_product", "N", mode_u, X, U, Y,
                                                      {"X", "U", "Y"});
  call.index = mode;
  detail::dispatch<detail::Operation::mode_product, XView, UView, YView>(space, call, alpha, beta,
                                                                         options);
}

/// The same, on the default instance of Y's execution space.
template <class XView, class UView, class YView>
void mode_product(std::ptrdiff_t mode, const char* mode_u,
                  detail::CoefficientOf<XView, UView, YView> alpha, const XView& X, const UView& U,
                  detail::CoefficientOf<XView, UView, YView> beta, const YView& Y,
                  const Options& options = {}) {
  oblong::mode_product(detail::default_instance<YView>("oblong::mode_product"), mode, mode_u, alpha,
                       X, U, beta, Y, options);
}

}  // namespace oblong
