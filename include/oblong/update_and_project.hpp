#pragma once

#include <oblong/detail/block_dispatch.hpp>
#include <oblong/error.hpp>

namespace oblong {

/// Computes W = V * C + W * R in place, and then G = [V W]^H * W of the new W, in one pass.
///
/// V is m x j, W is m x s, C is j x s, R is s x s and G is (j + s) x s. j may be 0. A G with no
/// rows asks for no projection. V and W may be disjoint columns of one matrix. W's own block of G
/// mirrors bit for bit, and its diagonal is real. Otherwise the rules of oblong::gemm apply.
///
/// \throws oblong::Error on a bad shape, or if W or G shares elements with another operand or with
///         itself. Both are then unchanged.
template <class Space, class VView, class CView, class WView, class RView, class GView,
          detail::IfExecutionSpace<Space> = 0>
void update_and_project(const Space& space, const VView& V, const CView& C, const WView& W,
                        const RView& R, const GView& G, const Options& options = {}) {
  using Types = detail::UpdateTypes<VView, WView, CView, RView, GView>;
  detail::check_matrices<GView>();
  detail::check_output<VView, CView, WView>();
  detail::check_output<RView, WView, WView>();
  detail::check_output<VView, WView, GView>();
  const detail::Operand more[] = {detail::make_operand<Space>("R", R),
                                  detail::make_operand<Space>("G", G)};
  const detail::Call call = detail::make_block_call<Space, Types>(
      "oblong::update_and_project", detail::Operation::update_and_project, V, W, C, R, more);
  detail::run_update_and_project(space, call, options, detail::block_kernels<Space, Types>());
}

/// The same, on the default instance of W's execution space.
template <class VView, class CView, class WView, class RView, class GView,
          detail::IfNoExecutionSpace<VView> = 0>
void update_and_project(const VView& V, const CView& C, const WView& W, const RView& R,
                        const GView& G, const Options& options = {}) {
  oblong::update_and_project(detail::default_instance<WView>("oblong::update_and_project"), V, C, W,
                             R, G, options);
}

}  // namespace oblong
