// Products inside the caller's own kernel.
#pragma once

#include <oblong/detail/in_kernel.hpp>
#include <oblong/detail/in_kernel_dmma.hpp>

namespace oblong {

/// Computes C = alpha * op(A) * op(B) + beta * C with all threads and vector lanes of a team.
///
/// The whole team calls it with the same arguments, outside any nested parallel loop. The Views may
/// be global or in scratch. It takes no scratch and has no barrier: place one before it if the team
/// wrote an operand, and one after it before the team reads C or overwrites A or B.
/// A View of rank 1 is one column. C must not overlap A or B. Modes, extents and the alpha and beta
/// of an integer sum are checked only without NDEBUG.
/// Otherwise the rules of oblong::gemm apply.
template <class Member, class AView, class BView, class CView>
KOKKOS_FORCEINLINE_FUNCTION void team_gemm(const Member& member, const char* mode_a,
                                           const char* mode_b,
                                           detail::CoefficientOf<AView, BView, CView> alpha,
                                           const AView& A, const BView& B,
                                           detail::CoefficientOf<AView, BView, CView> beta,
                                           const CView& C) {
  const auto product = detail::make_local_product(mode_a, mode_b, alpha, A, B, beta, C);
  if (!detail::multiply_on_tensor_cores(member, product)) detail::multiply_as_team(member, product);
}

/// The same on the calling thread alone, in a kernel or on the host.
template <class AView, class BView, class CView>
KOKKOS_FORCEINLINE_FUNCTION void serial_gemm(const char* mode_a, const char* mode_b,
                                             detail::CoefficientOf<AView, BView, CView> alpha,
                                             const AView& A, const BView& B,
                                             detail::CoefficientOf<AView, BView, CView> beta,
                                             const CView& C) {
  detail::multiply_alone(detail::make_local_product(mode_a, mode_b, alpha, A, B, beta, C));
}

}  // namespace oblong
