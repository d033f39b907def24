// The libraries that oblong is measured beside.
#pragma once

#include <string>

#include "measure/block_operands.hpp"
#include "measure/interleaved_rounds.hpp"
#include "measure/operands.hpp"
#include "measure/variable_operands.hpp"

namespace oblong::bench {

/// Empty if the peer was not built in.
std::string kokkos_kernels_version();
std::string cublas_version();
/// Also gives it this many threads, and says which kernels it has chosen for the processor.
std::string prepare_openblas(int threads);

/// The vendor BLAS that Kokkos Kernels was built with, or "none".
std::string kokkos_kernels_blas();

/// Empty if the peer was not built in, or cannot take the shape. No peer has mixed scalars, so they
/// multiply the same values in the type of the sums.
Call kokkos_kernels_gemm(const Operands& operands);
Call cublas_gemm(const Operands& operands);
Call openblas_gemm(const Operands& given);

struct PeerCall {
  /// `checked` leaves every output. Both are empty if the peer does not run.
  Call checked, timed;
  /// Why a peer that was built in does not run, in words that follow its name.
  std::string excuse;
};

/// For 16-bit inputs, with sums in float.
PeerCall cublas_half_call(const Operands& operands);

/// For a batch of different sizes: cuBLAS's grouped GEMM, and a loop over OpenBLAS's gemm.
PeerCall cublas_variable_call(const VariableOperands& operands);
PeerCall openblas_variable_call(const VariableOperands& operands);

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
