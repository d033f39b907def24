// Prints how oblong was built, and fails unless a product is right.
#include <iostream>
#include <oblong/gemm.hpp>
#include <oblong/version.hpp>
#ifdef WITH_MPI
#include <oblong/mpi.hpp>
#endif
#ifdef WITH_KOKKOS_KERNELS
#include <KokkosBlas3_gemm.hpp>
#include <cstring>

// In integers, which need none of Kokkos Kernels' compiled code.
bool kokkos_blas_is_answered() {
  static bool answered = false;
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
      [](const char* label, std::uint32_t, std::uint64_t*) {
        answered = answered || std::strncmp(label, "oblong::", 8) == 0;
      });
  const Kokkos::View<int**> A("A", 2, 2);
  KokkosBlas::gemm("N", "N", 1, A, A, 0, Kokkos::View<int**>("C", 2, 2));
  return answered;
}
#endif

bool product_is_right() {
#ifdef WITH_KOKKOS_KERNELS
  if (!kokkos_blas_is_answered()) return false;
#endif
  const Kokkos::View<float**> A("A", 50000, 2);
  const Kokkos::View<float**> C("C", 2, 2);
  Kokkos::deep_copy(A, 0.5F);
#ifdef WITH_MPI
  oblong::mpi::gemm(MPI_COMM_SELF, "T", "N", 2, A, A, 0, C);
#else
  oblong::gemm("T", "N", 2, A, A, 0, C);
#endif
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), C)(1, 0) == 25000;
}

int main(int argc, char** argv) {
#ifdef WITH_MPI
  MPI_Init(&argc, &argv);
#endif
  Kokkos::initialize(argc, argv);
  const bool right = product_is_right();
  Kokkos::finalize();
#ifdef WITH_MPI
  MPI_Finalize();
#endif
  std::cout << oblong::configuration << "; number " << OBLONG_VERSION << '\n';
  return right ? 0 : 1;
}
