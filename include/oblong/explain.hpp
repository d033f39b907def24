#pragma once

#include <oblong/detail/views.hpp>
#include <oblong/error.hpp>
#include <oblong/explanation.hpp>
#include <oblong/options.hpp>

namespace oblong {
namespace detail {

/// Compiled into the library for every execution space that Kokkos enables.
template <class Space>
Explanation explain_gemm(const Space& space, const Call& call, const Options& options);

}  // namespace detail

/// Says what oblong::gemm would run on these operands with a nonzero alpha, and why.
///
/// Runs nothing and reads no element. Print the result with `<<`.
///
/// \throws oblong::Error where oblong::gemm would refuse the operands.
template <class Space, class AView, class BView, class CView, detail::IfExecutionSpace<Space> = 0>
Explanation explain(const Space& space, const char* mode_a, const char* mode_b, const AView& A,
                    const BView& B, const CView& C, const Options& options = {}) {
  return detail::explain_gemm(
      space, detail::make_call<Space>("oblong::explain", mode_a, mode_b, A, B, C), options);
}

/// The same, on the default instance of C's execution space.
template <class AView, class BView, class CView>
Explanation explain(const char* mode_a, const char* mode_b, const AView& A, const BView& B,
                    const CView& C, const Options& options = {}) {
  return oblong::explain(detail::default_instance<CView>("oblong::explain"), mode_a, mode_b, A, B,
                         C, options);
}

/// Likewise for oblong::gemv, which is a product with an n of 1.
template <class Space, class AView, class XView, class YView, detail::IfExecutionSpace<Space> = 0>
Explanation explain(const Space& space, const char* mode, const AView& A, const XView& x,
                    const YView& y, const Options& options = {}) {
  return detail::explain_gemm(
      space, detail::make_gemv_call<Space>("oblong::explain", mode, A, x, y), options);
}

/// The same, on the default instance of y's execution space.
template <class AView, class XView, class YView>
Explanation explain(const char* mode, const AView& A, const XView& x, const YView& y,
                    const Options& options = {}) {
  return oblong::explain(detail::default_instance<YView>("oblong::explain"), mode, A, x, y,
                         options);
}

}  // namespace oblong
