// An application for the log's tests. It makes its first call as often as its argument says.
// A second argument of "exit" ends it without Kokkos::finalize, and "fork" starts a child first.
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>
#include <oblong/oblong.hpp>

namespace {

template <class Scalar, class Layout = Kokkos::LayoutLeft>
Kokkos::View<Scalar**, Layout, Kokkos::DefaultHostExecutionSpace> matrix(int rows, int cols) {
  return Kokkos::View<Scalar**, Layout, Kokkos::DefaultHostExecutionSpace>("matrix", rows, cols);
}

void multiply(int calls) {
  using Complex = Kokkos::complex<float>;
  using Right = Kokkos::LayoutRight;
  for (int call = 0; call < calls; ++call) {
    oblong::gemm("t", "N", 2, matrix<double>(9000, 4), matrix<double>(9000, 3), call,
                 matrix<double>(4, 3));
  }
  oblong::gemm("C", "N", 1, matrix<Complex, Right>(5, 6), matrix<Complex>(5, 7), 0,
               matrix<Complex, Right>(6, 7));
  oblong::gemm("N", "N", 1, matrix<int>(2, 2), matrix<float>(2, 2), 0, matrix<float>(2, 2));
  oblong::gemm("N", "N", 1, matrix<float>(3, 2), matrix<double>(2, 2), 0, matrix<double>(3, 2));
  oblong::gemv("T", 1, matrix<double>(11, 7),
               Kokkos::subview(matrix<double>(11, 1), Kokkos::ALL, 0), 0,
               Kokkos::subview(matrix<double>(7, 1), Kokkos::ALL, 0));
  oblong::gram("C", 1, matrix<Complex, Right>(9, 2), 0, matrix<Complex>(2, 2));
  oblong::multiply_in_place("T", 1, matrix<double>(9, 5), matrix<double>(2, 3));
  using Batch = Kokkos::View<float***, Kokkos::LayoutLeft, Kokkos::DefaultHostExecutionSpace>;
  const Batch X("X", 5, 3, 4);
  oblong::batched_gemm("N", "T", 1, X, X, 0, Batch("C", 5, 3, 3));
  oblong::mode_product(1, "N", 1, X, matrix<float>(2, 3), 0, Batch("Y", 5, 2, 4));
  oblong::mode_gram(1, 1, X, 0, matrix<float>(3, 3));
  for (const int rows_of_g : {0, 5}) {
    oblong::update_and_project(matrix<float, Right>(9, 3), matrix<float>(3, 2),
                               matrix<float, Right>(9, 2), matrix<float>(2, 2),
                               matrix<float>(rows_of_g, 2));
  }
  oblong::orthonormalize(matrix<float>(0, 0), matrix<float>(3, 70), matrix<float>(0, 0),
                         matrix<float>(70, 70), Kokkos::View<int, Kokkos::HostSpace>("status"));
}

}  // namespace

int main(int argc, char** argv) {
  const std::string ending = argc > 2 ? argv[2] : "";
  try {
    Kokkos::initialize();
    multiply(std::stoi(argv[1]));
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
    Kokkos::finalize();
    return 1;
  }
  if (ending == "fork" && fork() == 0) return 0;
  wait(nullptr);
  if (ending != "exit") Kokkos::finalize();
  return 0;
}
