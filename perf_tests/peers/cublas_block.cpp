// cuBLAS's and cuSOLVER's routines for update_and_project and orthonormalize.
#include "peers/composed.hpp"

#ifdef KOKKOS_ENABLE_CUDA

#include <algorithm>

#include "peers/cublas_handle.hpp"

#ifdef OBLONG_HAS_CUSOLVER
#include <cusolverDn.h>
#endif

namespace oblong::bench {
namespace {

cublasOperation_t mode_of(char letter) { return letter == 'N' ? CUBLAS_OP_N : CUBLAS_OP_C; }

cublasFillMode_t triangle_of(bool upper) {
  return upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

template <class Scalar>
Scalar from_real(double value) {
  if constexpr (std::is_floating_point_v<Scalar>) {
    return static_cast<Scalar>(value);
  } else {
    return Scalar{static_cast<decltype(Scalar::x)>(value), 0};
  }
}

template <class Scalar, class Gemm, class Trsm>
Routines routines_of(Gemm gemm, Trsm trsm) {
  Routines routines{{}, {}, {}, "cuSOLVER"};
  routines.gemm = [gemm](char mode_a, char mode_b, double alpha, const ColumnMajor& a,
                         const ColumnMajor& b, double beta, const ColumnMajor& c) {
    const Scalar factors[] = {from_real<Scalar>(alpha), from_real<Scalar>(beta)};
    check(gemm(cublas_handle(), mode_of(mode_a), mode_of(mode_b), c.rows, c.cols,
               mode_a == 'N' ? a.cols : a.rows, &factors[0], static_cast<Scalar*>(a.data),
               a.leading, static_cast<Scalar*>(b.data), b.leading, &factors[1],
               static_cast<Scalar*>(c.data), c.leading));
  };
  routines.trsm = [trsm](bool upper, const ColumnMajor& t, const ColumnMajor& x) {
    const auto one = from_real<Scalar>(1);
    check(trsm(cublas_handle(), upper ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT, triangle_of(upper),
               CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, x.rows, x.cols, &one,
               static_cast<Scalar*>(t.data), t.leading, static_cast<Scalar*>(x.data), x.leading));
  };
  return routines;
}

Routines routines_for(const Shape& shape) {
  if (is_complex(shape)) {
    return is_double(shape) ? routines_of<cuDoubleComplex>(cublasZgemm, cublasZtrsm)
                            : routines_of<cuComplex>(cublasCgemm, cublasCtrsm);
  }
  return is_double(shape) ? routines_of<double>(cublasDgemm, cublasDtrsm)
                          : routines_of<float>(cublasSgemm, cublasStrsm);
}

#ifdef OBLONG_HAS_CUSOLVER
void check(cusolverStatus_t status) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  throw std::runtime_error("cuSOLVER: status " + std::to_string(status));
}

cusolverDnHandle_t cusolver_handle() {
  static const cusolverDnHandle_t handle = [] {
    cusolverDnHandle_t made = nullptr;
    check(cusolverDnCreate(&made));
    check(cusolverDnSetStream(made, Space().cuda_stream()));
    Kokkos::push_finalize_hook([made] { cusolverDnDestroy(made); });
    return made;
  }();
  return handle;
}

// For matrices like `r`. The workspace is allocated here, so that the timed calls need not.
template <class Scalar, class Potrf, class BufferSize>
Routines::Potrf factorising_with(Potrf potrf, BufferSize buffer_size, const Stored& r) {
  const auto side = static_cast<int>(r.rows);
  int most = 1;
  for (const bool upper : {false, true}) {
    int size = 0;
    check(buffer_size(cusolver_handle(), triangle_of(upper), side, r.data<Scalar>(), side, &size));
    most = std::max(most, size);
  }
  const Kokkos::View<char*> workspace("potrf workspace", most * sizeof(Scalar));
  return [potrf, workspace, most](bool upper, const ColumnMajor& g, int* info) {
    check(potrf(cusolver_handle(), triangle_of(upper), g.rows, static_cast<Scalar*>(g.data),
                g.leading, reinterpret_cast<Scalar*>(workspace.data()), most, info));
  };
}

Routines::Potrf potrf_for(const Shape& shape, const Stored& r) {
  if (is_complex(shape) && is_double(shape))
    return factorising_with<cuDoubleComplex>(cusolverDnZpotrf, cusolverDnZpotrf_bufferSize, r);
  if (is_complex(shape))
    return factorising_with<cuComplex>(cusolverDnCpotrf, cusolverDnCpotrf_bufferSize, r);
  if (is_double(shape))
    return factorising_with<double>(cusolverDnDpotrf, cusolverDnDpotrf_bufferSize, r);
  return factorising_with<float>(cusolverDnSpotrf, cusolverDnSpotrf_bufferSize, r);
}
#endif

}  // namespace

PeerCall cublas_block_call(const BlockOperands& operands) {
  Routines routines = routines_for(operands.shape);
#ifdef OBLONG_HAS_CUSOLVER
  if (operands.shape.call == "orthonormalize")
    routines.potrf = potrf_for(operands.shape, operands.r);
#endif
  return composed(operands, routines);
}

}  // namespace oblong::bench

#else

namespace oblong::bench {

PeerCall cublas_block_call(const BlockOperands& /*operands*/) { return {}; }

}  // namespace oblong::bench

#endif
