// An application that knows only Kokkos Kernels. The build chooses how it includes the headers.
#include GEMV_HEADER
#include GEMM_HEADER
#include <iostream>

namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using Matrix = Kokkos::View<float**, Kokkos::LayoutLeft, Host>;
using Vector = Kokkos::View<float*, Kokkos::LayoutLeft, Host>;

void multiply() {
  const Matrix A("A", 50, 4);
  const Matrix B("B", 50, 3);
  const Matrix C("C", 4, 3);
  Kokkos::deep_copy(A, 2);
  Kokkos::deep_copy(B, 3);
  for (int call = 0; call < 2; ++call) KokkosBlas::gemm("T", "N", 1, A, B, 1, C);

  const Vector y("y", 4);
  KokkosBlas::gemv("T", 1, A, Vector(B.data(), 50), 0, y);

  // With an alpha of 0 the result is defined, though the output is an input too.
  const Matrix column("column", 1, 1);
  column(0, 0) = 5;
  KokkosBlas::gemm("N", "N", 0, column, column, 2, column);
  std::cout << C(3, 2) << ' ' << y(3) << ' ' << column(0, 0) << '\n';
}

}  // namespace

int main() try {
  const Kokkos::ScopeGuard kokkos;
  multiply();
} catch (const std::runtime_error& error) {
  std::cout << error.what() << '\n';
  return 1;
}
