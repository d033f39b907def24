// The libraries that oblong is measured beside.
#pragma once

#include <string>

#include "measure/block_operands.hpp"
#include "measure/interleaved_rounds.hpp"
#include "measure/operands.hpp"

namespace oblong::bench {

/// Empty if the peer was not built in.
std::string kokkos_kernels_version();
std::string cublas_version();
/// Also gives it this many threads, and says which kernels it has chosen for the processor.
std::string prepare_openblas(int threads);

/// The vendor BLAS that Kokkos Kernels was built with, or "none".
std::string kokkos_kernels_blas();

/// Empty if the peer was not built in, or cannot take the shape.
Call kokkos_kernels_gemm(const Operands& operands);
Call cublas_gemm(const Operands& operands);
Call openblas_gemm(const Operands& given);

struct PeerCall {
  /// `checked` leaves every output. Both are empty if the peer does not run.
  Call checked, timed;
  /// Why a peer that was built in does not run, in words that follow its name.
  std::string excuse;
};

/// For update_and_project or orthonormalize. The operands must outlive the calls.
PeerCall kokkos_kernels_block_call();
PeerCall cublas_block_call(const BlockOperands& operands);
PeerCall openblas_block_call(const BlockOperands& operands);

/// Whether cuSOLVER or OpenBLAS's LAPACK was built in, without which no peer can orthonormalize.
bool has_potrf();

/// What kokkos_kernels_gemm runs for a batch: the fastest of BatchedGemm's algorithms, or of
/// TeamGemm and TeamVectorGemm at their team sizes.
Call kokkos_batched_gemm(const Operands& operands);
Call kokkos_batched_team_gemm(const Operands& operands);

/// cuBLAS's operations per second on a large BF16 product, or 0 if it was not built in.
double measure_bf16_rate();

/// Kokkos's way of numbering versions: 40701 is 4.7.1.
inline std::string version_text(int number) {
  return std::to_string(number / 10000) + "." + std::to_string(number / 100 % 100) + "." +
         std::to_string(number % 100);
}

}  // namespace oblong::bench
