// The overloads of KokkosBlas::gemm and KokkosBlas::gemv that oblong::kokkos_kernels adds.
//
// They name Kokkos::View for the output alone. That beats Kokkos Kernels' templates, and leaves the
// win to a library such as Stokhos, whose overloads name it for every operand. `Named` takes any
// template arguments that a caller spells out. The inline namespace gives them symbols of their
// own.
//
// This file may come before Kokkos Kernels' declarations, so it finds those through an argument.
#pragma once

#include <KokkosKernels_config.h>

#include <oblong/detail/kokkos_blas_answer.hpp>

namespace KokkosBlas {
inline namespace oblong_overloads {

/// Hides the output from the overloads here, and converts to what Kokkos Kernels' function takes.
template <class View>
struct PassedOn {
  const View& view;
  operator const View&() const { return view; }  // NOLINT(google-explicit-constructor)
};

template <class... Named, class AView, class BView, class CData, class... CProperties>
void gemm(const char* mode_a, const char* mode_b, typename AView::const_value_type& alpha,
          const AView& A, const BView& B,
          typename Kokkos::View<CData, CProperties...>::const_value_type& beta,
          const Kokkos::View<CData, CProperties...>& C) {
  using CView = Kokkos::View<CData, CProperties...>;
  if (oblong::detail::answers_gemm<typename CView::execution_space>(nullptr, mode_a, mode_b, alpha,
                                                                    A, B, beta, C))
    return;
  const oblong::detail::PassingOn passing_on;
  gemm<AView, BView, CView>(mode_a, mode_b, alpha, A, B, beta, PassedOn<CView>{C});
}

template <class... Named, class AView, class XView, class YData, class... YProperties>
void gemv(const char* mode, typename AView::const_value_type& alpha, const AView& A, const XView& x,
          typename Kokkos::View<YData, YProperties...>::const_value_type& beta,
          const Kokkos::View<YData, YProperties...>& y) {
  using YView = Kokkos::View<YData, YProperties...>;
  if (oblong::detail::answers_gemv<typename AView::execution_space>(nullptr, mode, alpha, A, x,
                                                                    beta, y))
    return;
  const oblong::detail::PassingOn passing_on;
  gemv<AView, XView, YView>(mode, alpha, A, x, beta, PassedOn<YView>{y});
}

template <class... Named, class Space, class AView, class BView, class CData, class... CProperties>
void gemm(const Space& space, const char* mode_a, const char* mode_b,
          typename AView::const_value_type& alpha, const AView& A, const BView& B,
          typename Kokkos::View<CData, CProperties...>::const_value_type& beta,
          const Kokkos::View<CData, CProperties...>& C) {
  using CView = Kokkos::View<CData, CProperties...>;
  using Instance = typename Space::execution_space;
  const Instance instance = oblong::detail::instance_in(space);
  if (oblong::detail::answers_gemm(&instance, mode_a, mode_b, alpha, A, B, beta, C)) return;
  const oblong::detail::PassingOn passing_on;
  // Before Kokkos Kernels 4.1, the space is no template parameter.
#if defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40100
  gemm<Instance, AView, BView, CView>(instance, mode_a, mode_b, alpha, A, B, beta,
                                      PassedOn<CView>{C});
#else
  gemm<AView, BView, CView>(instance, mode_a, mode_b, alpha, A, B, beta, PassedOn<CView>{C});
#endif
}

template <class... Named, class Space, class AView, class XView, class YData, class... YProperties>
void gemv(const Space& space, const char* mode, typename AView::const_value_type& alpha,
          const AView& A, const XView& x,
          typename Kokkos::View<YData, YProperties...>::const_value_type& beta,
          const Kokkos::View<YData, YProperties...>& y) {
  using YView = Kokkos::View<YData, YProperties...>;
  using Instance = typename Space::execution_space;
  const Instance instance = oblong::detail::instance_in(space);
  if (oblong::detail::answers_gemv(&instance, mode, alpha, A, x, beta, y)) return;
  const oblong::detail::PassingOn passing_on;
#if defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40100
  gemv<Instance, AView, XView, YView>(instance, mode, alpha, A, x, beta, PassedOn<YView>{y});
#else
  gemv<AView, XView, YView>(instance, mode, alpha, A, x, beta, PassedOn<YView>{y});
#endif
}

}  // namespace oblong_overloads
}  // namespace KokkosBlas
