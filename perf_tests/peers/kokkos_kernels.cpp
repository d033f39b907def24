#include "peers/peers.hpp"

#ifdef OBLONG_HAS_KOKKOS_KERNELS
#include <KokkosBlas2_gemv.hpp>
#include <KokkosBlas3_gemm.hpp>
#endif

namespace oblong::bench {

#ifdef OBLONG_HAS_KOKKOS_KERNELS

std::string kokkos_kernels_version() {
#ifdef KOKKOSKERNELS_VERSION
  return version_text(KOKKOSKERNELS_VERSION);
#else
  // Before it had a version of its own, it came in Trilinos with that Kokkos.
  return version_text(KOKKOS_VERSION);
#endif
}

Call kokkos_kernels_gemm(const Operands& operands) {
  if (operands.shape.call == "team") return kokkos_batched_team_gemm(operands);
  const std::optional<Operands> one = operands.as_one_product();
  if (!one) return kokkos_batched_gemm(operands);
  return [one, is_gemv = operands.shape.call == "gemv"] {
    one->pass_to([is_gemv](const char* mode_a, const char* mode_b, const auto& A, const auto& B,
                           auto beta, const auto& C) {
      const decltype(beta) alpha = 1;
      is_gemv ? KokkosBlas::gemv(mode_a, alpha, A, as_vector(B), beta, as_vector(C))
              : KokkosBlas::gemm(mode_a, mode_b, alpha, A, B, beta, C);
    });
  };
}

PeerCall kokkos_kernels_block_call() { return {{}, {}, "has no such call"}; }

#else

std::string kokkos_kernels_version() { return ""; }
Call kokkos_kernels_gemm(const Operands& /*operands*/) { return {}; }
PeerCall kokkos_kernels_block_call() { return {}; }

#endif

std::string kokkos_kernels_blas() {
  std::string names;
#ifdef KOKKOSKERNELS_ENABLE_TPL_CUBLAS
  names += " cuBLAS";
#endif
#ifdef KOKKOSKERNELS_ENABLE_TPL_ROCBLAS
  names += " rocBLAS";
#endif
#ifdef KOKKOSKERNELS_ENABLE_TPL_MKL
  names += " MKL";
#endif
#ifdef KOKKOSKERNELS_ENABLE_TPL_BLAS
  names += " system BLAS";
#endif
  return names.empty() ? "none" : names.substr(1);
}

}  // namespace oblong::bench
