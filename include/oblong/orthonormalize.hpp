#pragma once

#include <oblong/detail/block_dispatch.hpp>
#include <oblong/error.hpp>

namespace oblong {

/// Makes the columns of W orthonormal, and orthogonal to those of V, which are orthonormal already.
///
/// V is m x j and W is m x s, and j may be 0. The outputs C (j x s) and R (s x s, upper triangular
/// with a positive diagonal) satisfy W_old = V * C + W * R for finite input, whatever the status.
///
/// `status` is a View of one int, of rank 0, which is written in the order of `space`. 0 means
/// success. i > 0 means that column i of W, counted from 1, is too near the span of those before
/// it, or that its squared norm is out of the scalar's range or not finite. W is then not
/// orthonormal.
///
/// \throws oblong::Error on a bad shape, or if an output shares elements with another operand or
///         with itself. Nothing is then written.
template <class Space, class VView, class WView, class CView, class RView, class StatusView,
          detail::IfExecutionSpace<Space> = 0>
void orthonormalize(const Space& space, const VView& V, const WView& W, const CView& C,
                    const RView& R, const StatusView& status, const Options& options = {}) {
  using Types = detail::OrthonormalTypes<VView, WView, CView, RView>;
  detail::Operand more[2];
  const detail::Call call =
      detail::make_orthonormalize_call<Space>("oblong::orthonormalize", V, W, C, R, status, more);
  detail::run_orthonormalize(space, call, options, detail::block_kernels<Space, Types>());
}

/// The same, on the default instance of W's execution space.
template <class VView, class WView, class CView, class RView, class StatusView,
          detail::IfNoExecutionSpace<VView> = 0>
void orthonormalize(const VView& V, const WView& W, const CView& C, const RView& R,
                    const StatusView& status, const Options& options = {}) {
  oblong::orthonormalize(detail::default_instance<WView>("oblong::orthonormalize"), V, W, C, R,
                         status, options);
}

}  // namespace oblong
