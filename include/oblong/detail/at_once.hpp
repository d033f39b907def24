// A small gemm on a host takes less time than describing, planning and launching it in general.
#pragma once

#include <oblong/detail/launch.hpp>
#include <oblong/detail/views.hpp>
#include <oblong/options.hpp>

namespace oblong::detail {

/// Runs on the calling thread what the planner would choose, so the bits are the same. Returns
/// false, having done nothing, for any call that needs a closer look or that a log or a tool is to
/// see. Compiled into the library for every tuned scalar.
template <class Scalar>
bool run_at_once(const char* mode_a, const char* mode_b, const ProductRef& product, Scalar alpha,
                 Scalar beta, const Options& options);

template <class View, class Sum>
constexpr bool is_plain_matrix_of() {
  if constexpr (Kokkos::is_view<View>::value) {
    return static_cast<int>(View::rank) == 2 && element_kind<ElementOf<View>>() == kind_of<Sum>;
  } else {
    return false;
  }
}

/// The same for Views of any type, which the general way checks.
template <class Space, class Sum, class AView, class BView, class CView>
bool multiplies_at_once([[maybe_unused]] const char* mode_a, [[maybe_unused]] const char* mode_b,
                        [[maybe_unused]] const Sum& alpha, [[maybe_unused]] const AView& A,
                        [[maybe_unused]] const BView& B, [[maybe_unused]] const Sum& beta,
                        [[maybe_unused]] const CView& C, [[maybe_unused]] const Options& options) {
  if constexpr (!launches_return_early<Space> && is_compiled(kind_of<Sum>) &&
                is_plain_matrix_of<AView, Sum>() && is_plain_matrix_of<BView, Sum>() &&
                is_plain_matrix_of<CView, Sum>()) {
    return run_at_once(mode_a, mode_b, {ref_to(A), ref_to(B), ref_to(C)}, alpha, beta, options);
  } else {
    return false;
  }
}

}  // namespace oblong::detail
