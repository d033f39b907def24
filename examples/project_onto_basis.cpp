// Finds the coefficients of some vectors in a long orthonormal basis, and subtracts their
// projection: one product with a huge inner dimension, and one with a tiny one.
#include <cmath>
#include <iostream>
#include <oblong/oblong.hpp>

using Matrix = Kokkos::View<float**>;

double norm(const Matrix& matrix) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), matrix);
  double squares = 0;
  for (std::size_t i = 0; i < host.size(); ++i) squares += std::pow(host.data()[i], 2);
  return std::sqrt(squares);
}

// Returns what is left of the vectors, relative to their norm.
double subtract_projection(int rows, int width, int count) {
  const Matrix basis("basis", rows, width);
  const Matrix vectors("vectors", rows, count);
  const Matrix coefficients("coefficients", width, count);
  Kokkos::parallel_for(
      "fill", rows, KOKKOS_LAMBDA(int i) {
        // Cosines of rising frequency, and vectors that are mixtures of them.
        for (int j = 0; j < width; ++j) {
          const double value = sqrt(2.0 / rows) * cos(M_PI * (i + 0.5) * (j + 1) / rows);
          basis(i, j) = static_cast<float>(value);
          for (int v = 0; v < count; ++v) vectors(i, v) += static_cast<float>(value / (1 + j + v));
        }
      });
  const double before = norm(vectors);

  std::cout << oblong::explain("T", "N", basis, vectors, coefficients);
  oblong::gemm("T", "N", 1, basis, vectors, 0, coefficients);

  std::cout << oblong::explain("N", "N", basis, coefficients, vectors);
  oblong::gemm("N", "N", -1, basis, coefficients, 1, vectors);
  return norm(vectors) / before;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const double error = subtract_projection(100000, 32, 16);
  std::cout << "Left after subtracting the projection: " << error << '\n';
  return error < 1e-5 ? 0 : 1;
}
