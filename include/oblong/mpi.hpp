// Products whose inner dimension is spread over the ranks of a communicator. Link oblong::mpi.
#pragma once

#include <mpi.h>

#include <oblong/detail/mpi_dispatch.hpp>
#include <oblong/error.hpp>

namespace oblong::mpi {

/// Computes C = alpha * sum over ranks of op(A) * op(B) + beta * C, on every rank.
///
/// Each rank holds a slice of the inner dimension, of any length or none. The modes, C's extents,
/// the scalars, alpha, beta and Options::check_ranks must agree between ranks. Only rank 0's C is
/// read. The call is collective, fences `space`, and returns with the same bits in every rank's C.
/// Otherwise the rules of oblong::gemm apply.
///
/// \throws oblong::Error on every rank if the call is bad on any. Every C is then unchanged.
template <class Space, class AView, class BView, class CView, detail::IfExecutionSpace<Space> = 0>
void gemm(MPI_Comm comm, const Space& space, const char* mode_a, const char* mode_b,
          detail::CoefficientOf<AView, BView, CView> alpha, const AView& A, const BView& B,
          detail::CoefficientOf<AView, BView, CView> beta, const CView& C,
          const Options& options = {}) {
  const detail::Call call = detail::make_call<Space>("oblong::mpi::gemm", mode_a, mode_b, A, B, C);
  detail::dispatch_over_ranks<detail::Operation::gemm, AView, BView, CView>(comm, &space, call,
                                                                            alpha, beta, options);
}

/// The same, on the default instance of C's execution space.
template <class AView, class BView, class CView>
void gemm(MPI_Comm comm, const char* mode_a, const char* mode_b,
          detail::CoefficientOf<AView, BView, CView> alpha, const AView& A, const BView& B,
          detail::CoefficientOf<AView, BView, CView> beta, const CView& C,
          const Options& options = {}) {
  using Space = typename CView::execution_space;
  const detail::Call call = detail::make_call<Space>("oblong::mpi::gemm", mode_a, mode_b, A, B, C);
  detail::dispatch_over_ranks<detail::Operation::gemm, AView, BView, CView, Space>(
      comm, nullptr, call, alpha, beta, options);
}

/// Computes y = alpha * sum over ranks of op(A) * x + beta * y, on every rank.
///
/// Each rank holds some elements of x, or none, and those columns of op(A). Otherwise the rules of
/// oblong::mpi::gemm apply.
template <class Space, class AView, class XView, class YView, detail::IfExecutionSpace<Space> = 0>
void gemv(MPI_Comm comm, const Space& space, const char* mode,
          detail::CoefficientOf<AView, XView, YView> alpha, const AView& A, const XView& x,
          detail::CoefficientOf<AView, XView, YView> beta, const YView& y,
          const Options& options = {}) {
  const detail::Call call = detail::make_gemv_call<Space>("oblong::mpi::gemv", mode, A, x, y);
  detail::dispatch_over_ranks<detail::Operation::gemv, AView, XView, YView>(comm, &space, call,
                                                                            alpha, beta, options);
}

/// The same, on the default instance of y's execution space.
template <class AView, class XView, class YView>
void gemv(MPI_Comm comm, const char* mode, detail::CoefficientOf<AView, XView, YView> alpha,
          const AView& A, const XView& x, detail::CoefficientOf<AView, XView, YView> beta,
          const YView& y, const Options& options = {}) {
  using Space = typename YView::execution_space;
  const detail::Call call = detail::make_gemv_call<Space>("oblong::mpi::gemv", mode, A, x, y);
  detail::dispatch_over_ranks<detail::Operation::gemv, AView, XView, YView, Space>(
      comm, nullptr, call, alpha, beta, options);
}

/// Computes oblong::gram's C = alpha * P + beta * C, where P is the sum of every rank's product.
///
/// P mirrors bit for bit. Otherwise the rules of oblong::mpi::gemm apply.
template <class Space, class AView, class CView, detail::IfExecutionSpace<Space> = 0>
void gram(MPI_Comm comm, const Space& space, const char* mode,
          detail::CoefficientOf<AView, CView> alpha, const AView& A,
          detail::CoefficientOf<AView, CView> beta, const CView& C, const Options& options = {}) {
  const detail::Call call = detail::make_gram_call<Space>("oblong::mpi::gram", mode, A, C);
  detail::dispatch_over_ranks<detail::Operation::gram, AView, AView, CView>(comm, &space, call,
                                                                            alpha, beta, options);
}

/// The same, on the default instance of C's execution space.
template <class AView, class CView>
void gram(MPI_Comm comm, const char* mode, detail::CoefficientOf<AView, CView> alpha,
          const AView& A, detail::CoefficientOf<AView, CView> beta, const CView& C,
          const Options& options = {}) {
  using Space = typename CView::execution_space;
  const detail::Call call = detail::make_gram_call<Space>("oblong::mpi::gram", mode, A, C);
  detail::dispatch_over_ranks<detail::Operation::gram, AView, AView, CView, Space>(
      comm, nullptr, call, alpha, beta, options);
}

/// oblong::orthonormalize, where each rank holds some rows of V and W, or none.
///
/// The extents of C and R, the scalars and Options::check_ranks must agree between ranks. The call
/// is collective, fences `space`, and returns with the same bits in every rank's C, R and status.
///
/// \throws oblong::Error on every rank if the call is bad on any. Nothing is then written.
template <class Space, class VView, class WView, class CView, class RView, class StatusView,
          detail::IfExecutionSpace<Space> = 0>
void orthonormalize(MPI_Comm comm, const Space& space, const VView& V, const WView& W,
                    const CView& C, const RView& R, const StatusView& status,
                    const Options& options = {}) {
  detail::orthonormalize_over_ranks(comm, &space, V, W, C, R, status, options);
}

/// The same, on the default instance of W's execution space.
template <class VView, class WView, class CView, class RView, class StatusView,
          detail::IfNoExecutionSpace<VView> = 0>
void orthonormalize(MPI_Comm comm, const VView& V, const WView& W, const CView& C, const RView& R,
                    const StatusView& status, const Options& options = {}) {
  detail::orthonormalize_over_ranks<typename WView::execution_space>(comm, nullptr, V, W, C, R,
                                                                     status, options);
}

/// Whether MPI takes a GPU's memory, in which case these calls hand it their large messages there.
/// Ask after MPI_Init.
///
/// \throws oblong::Error if OBLONG_GPU_AWARE_MPI is set to anything but 0 or 1.
bool is_gpu_aware();

}  // namespace oblong::mpi
