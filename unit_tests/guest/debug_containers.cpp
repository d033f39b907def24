// Built with _GLIBCXX_DEBUG, against a library built without. It reaches every compiled entry.
#include <cstdio>
#include <oblong/oblong.hpp>
#include <sstream>

namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using Matrix = Kokkos::View<float**, Host>;

Matrix ones(int side) {
  Matrix matrix("ones", side, side);
  Kokkos::deep_copy(matrix, 1);
  return matrix;
}

bool results_are_right() {
  const Matrix two = ones(2);
  const Matrix five = ones(5);
  const Matrix small = ones(2);
  const Matrix large = ones(5);
  const Kokkos::View<oblong::Operands<float, Host>*, Host> operands("operands", 2);
  operands(0) = {two, two, small};
  operands(1) = {five, five, large};
  oblong::batched_gemm(1, oblong::VariableBatch<float, Host>("N", "N", operands), 0);
  oblong::gemm("N", "N", 1, five, five, 1, large);
  const Kokkos::View<double**, Host> mixed("mixed", 2, 2);
  oblong::gram("T", 1, two, 0, mixed);
  Kokkos::fence();
  std::ostringstream text;
  text << oblong::explain("N", "N", two, two, small);
  return small(1, 1) == 2 && large(4, 4) == 10 && mixed(0, 1) == 2 &&
         text.str().rfind("2 x 2 x 2", 0) == 0;
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return results_are_right() ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
