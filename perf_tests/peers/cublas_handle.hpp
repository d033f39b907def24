// The one cuBLAS handle, for CUDA builds only.
#pragma once

#include <cublas_v2.h>

#include <stdexcept>
#include <string>

#include "measure/clock.hpp"

namespace oblong::bench {

inline void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

inline cublasOperation_t cublas_mode(char letter) {
  return letter == 'N' ? CUBLAS_OP_N : letter == 'T' ? CUBLAS_OP_T : CUBLAS_OP_C;
}

/// In its default math mode, where SGEMM uses no shortened inputs.
inline cublasHandle_t cublas_handle() {
  static const cublasHandle_t handle = [] {
    cublasHandle_t made = nullptr;
    check(cublasCreate(&made));
    check(cublasSetStream(made, Space().cuda_stream()));
    Kokkos::push_finalize_hook([made] { cublasDestroy(made); });
    return made;
  }();
  return handle;
}

}  // namespace oblong::bench
