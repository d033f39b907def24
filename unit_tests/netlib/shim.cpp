// BLAS's four GEMM routines through oblong, for preloading into netlib's testers.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <oblong/gemm.hpp>
#include <stdexcept>
#include <vector>

namespace {

long calls = 0;
std::vector<Kokkos::View<char*>> buffers;  // for A, B and C

void start_once() {
  if (Kokkos::is_initialized()) return;
  Kokkos::initialize();
  for (int role = 0; role < 3; ++role) buffers.emplace_back("buffer", 1 << 20);
  std::atexit([] {
    buffers.clear();
    Kokkos::finalize();
    std::printf("oblong made %ld calls\n", calls);
  });
}

// A copy on the device, with the padding: the testers check that it stays as it was.
template <class Scalar>
class Copy {
 public:
  Copy(int role, const void* data, int rows, int cols, int leading)
      : bytes_(buffers.at(role).data(), sizeof(Scalar) * leading * cols),
        layout_(rows, 1, cols, leading) {
    if (bytes_.size() > buffers.at(role).size())
      throw std::length_error("larger than the testers' own");
    Kokkos::deep_copy(Kokkos::DefaultExecutionSpace(), bytes_, on_host(const_cast<void*>(data)));
  }
  [[nodiscard]] auto view() const {
    return Kokkos::View<Scalar**, Kokkos::LayoutStride>(reinterpret_cast<Scalar*>(bytes_.data()),
                                                        layout_);
  }
  void copy_back(void* data) const { Kokkos::deep_copy(on_host(data), bytes_); }

 private:
  [[nodiscard]] auto on_host(void* data) const {
    return Kokkos::View<char*, Kokkos::HostSpace>(static_cast<char*>(data), bytes_.size());
  }

  Kokkos::View<char*> bytes_;
  Kokkos::LayoutStride layout_;
};

// Fortran aligns a complex number to its parts only.
template <class Scalar>
Scalar read(const void* from) {
  Scalar value;
  std::memcpy(static_cast<void*>(&value), from, sizeof value);
  return value;
}

template <class Scalar>
void gemm(const char* mode_a, const char* mode_b, int m, int n, int k, const void* alpha,
          const void* a, int lda, const void* b, int ldb, const void* beta, void* c, int ldc) {
  start_once();
  const auto input = [](int role, const char* mode, const void* data, int rows, int cols,
                        int leading) {
    return *mode == 'N' ? Copy<Scalar>(role, data, rows, cols, leading)
                        : Copy<Scalar>(role, data, cols, rows, leading);
  };
  const Copy<Scalar> A = input(0, mode_a, a, m, k, lda);
  const Copy<Scalar> B = input(1, mode_b, b, k, n, ldb);
  const Copy<Scalar> C(2, c, m, n, ldc);
  oblong::gemm(mode_a, mode_b, read<Scalar>(alpha), A.view(), B.view(), read<Scalar>(beta),
               C.view());
  C.copy_back(c);
  ++calls;
}

}  // namespace

#define OBLONG_BLAS_GEMM(name, Scalar)                                                             \
  extern "C" void name(const char* mode_a, const char* mode_b, const int* m, const int* n,         \
                       const int* k, const void* alpha, const void* a, const int* lda,             \
                       const void* b, const int* ldb, const void* beta, void* c, const int* ldc) { \
    gemm<Scalar>(mode_a, mode_b, *m, *n, *k, alpha, a, *lda, b, *ldb, beta, c, *ldc);              \
  }

OBLONG_BLAS_GEMM(sgemm_, float)
OBLONG_BLAS_GEMM(dgemm_, double)
OBLONG_BLAS_GEMM(cgemm_, Kokkos::complex<float>)
OBLONG_BLAS_GEMM(zgemm_, Kokkos::complex<double>)
