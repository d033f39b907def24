// Orthogonalises a tall basis block by block, as a block Krylov solver does: two passes of block
// Gram-Schmidt, each followed by Cholesky QR.
//
// Usage: block_orthogonalisation [rows [blocks [width of a block]]]
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <oblong/oblong.hpp>
#include <stdexcept>
#include <string>

#ifdef HAS_KOKKOS_KERNELS
#include <KokkosBlas3_gemm.hpp>
#endif

using Matrix = Kokkos::View<double**, Kokkos::LayoutLeft>;

struct WithOblong {
  static void gemm(const char* mode_a, double alpha, const Matrix& A, const Matrix& B, double beta,
                   const Matrix& C) {
    oblong::gemm(mode_a, "N", alpha, A, B, beta, C);
  }
  static void gram(const Matrix& V, const Matrix& G) { oblong::gram("T", 1, V, 0, G); }
  static void multiply(const Matrix& V, const Matrix& Q) {
    oblong::multiply_in_place("N", 1, V, Q);
  }
};

#ifdef HAS_KOKKOS_KERNELS
struct WithKokkosKernels {
  Matrix spare_block;

  static void gemm(const char* mode_a, double alpha, const Matrix& A, const Matrix& B, double beta,
                   const Matrix& C) {
    KokkosBlas::gemm(mode_a, "N", alpha, A, B, beta, C);
  }
  static void gram(const Matrix& V, const Matrix& G) { gemm("T", 1, V, V, 0, G); }
  void multiply(const Matrix& V, const Matrix& Q) const {
    gemm("N", 1, V, Q, 0, spare_block);
    Kokkos::deep_copy(V, spare_block);
  }
};
#endif

// Replaces G = R' R, R being upper triangular, by the inverse of R.
void invert_cholesky_factor(const Matrix& G) {
  const auto R = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), G);
  const int width = R.extent_int(0);
  for (int col = 0; col < width; ++col) {
    for (int row = 0; row <= col; ++row) {
      for (int i = 0; i < row; ++i) R(row, col) -= R(i, row) * R(i, col);
      if (row == col && !(R(col, col) > 0)) throw std::runtime_error("the basis is rank deficient");
      R(row, col) = row < col ? R(row, col) / R(row, row) : std::sqrt(R(col, col));
    }
  }
  for (int col = 0; col < width; ++col) {
    for (int row = 0; row < col; ++row) {
      double sum = 0;
      for (int i = row; i < col; ++i) sum += R(row, i) * R(i, col);
      R(row, col) = -sum / R(col, col);
      R(col, row) = 0;
    }
    R(col, col) = 1 / R(col, col);
  }
  Kokkos::deep_copy(G, R);
}

template <class Blas>
void orthogonalise(const Blas& blas, const Matrix& basis, int width) {
  const Matrix G("G", width, width);
  const Matrix room("overlaps", basis.extent(1), width);
  for (int done = 0; done < basis.extent_int(1); done += width) {
    const Matrix earlier = Kokkos::subview(basis, Kokkos::ALL, std::pair(0, done));
    const Matrix block = Kokkos::subview(basis, Kokkos::ALL, std::pair(done, done + width));
    const Matrix overlaps(room.data(), done, width);
    for (int pass = 0; pass < 2; ++pass) {
      if (done > 0) {
        blas.gemm("T", 1, earlier, block, 0, overlaps);
        blas.gemm("N", -1, earlier, overlaps, 1, block);
      }
      blas.gram(block, G);
      invert_cholesky_factor(G);
      blas.multiply(block, G);
    }
  }
}

// Columns that differ from one another by a thousandth, so that one pass would not be enough.
void fill(const Matrix& basis) {
  Kokkos::parallel_for(
      "fill", basis.extent(0), KOKKOS_LAMBDA(int row) {
        std::uint64_t state = row;
        for (int col = 0; col < basis.extent_int(1); ++col) {
          state = (state ^ state >> 29) * 6364136223846793005U + 1442695040888963407U;
          basis(row, col) = 1 + 1e-3 * static_cast<double>(state >> 11) * 0x1p-53;
        }
      });
}

// The largest element of V' V - I.
double loss_of_orthogonality(const Matrix& basis) {
  const Matrix G("G", basis.extent(1), basis.extent(1));
  oblong::gram("T", 1, basis, 0, G);
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), G);
  double loss = 0;
  for (int col = 0; col < host.extent_int(1); ++col) {
    for (int row = 0; row <= col; ++row) {
      const double off = std::abs(host(row, col) - (row == col ? 1 : 0));
      loss = std::isnan(off) ? INFINITY : std::max(loss, off);
    }
  }
  return loss;
}

// Returns the loss. The first of the two runs takes the costs of starting.
template <class Blas>
double report(const char* name, const Blas& blas, const Matrix& basis, int width) {
  double seconds = 0;
  for (int run = 0; run < 2; ++run) {
    fill(basis);
    Kokkos::fence();
    const Kokkos::Timer timer;
    orthogonalise(blas, basis, width);
    Kokkos::fence();
    seconds = timer.seconds();
  }
  const double loss = loss_of_orthogonality(basis);
  std::cout << name << ": loss of orthogonality " << loss << ", " << seconds * 1e3 << " ms\n";
  return loss;
}

int count_from(const std::string& text) {
  const bool digits = text.find_first_not_of("0123456789") == std::string::npos;
  if (digits && !text.empty() && text.size() < 10 && std::stoi(text) > 0) return std::stoi(text);
  throw std::invalid_argument("rows, blocks and width must be whole numbers from 1, not " + text);
}

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int rows = argc > 1 ? count_from(argv[1]) : 1000000;
  const int blocks = argc > 2 ? count_from(argv[2]) : 8;
  const int width = argc > 3 ? count_from(argv[3]) : 8;
  if (rows / blocks < width) throw std::invalid_argument("the basis has more columns than rows");
  std::cout << rows << " rows, " << blocks << " blocks of " << width << " columns\n";

  const Matrix basis("basis", rows, static_cast<std::size_t>(blocks) * width);
  const double loss = report("oblong", WithOblong(), basis, width);
#ifdef HAS_KOKKOS_KERNELS
  report("KokkosBlas::gemm", WithKokkosKernels{Matrix("spare", rows, width)}, basis, width);
#else
  std::cout << "KokkosBlas::gemm: Kokkos Kernels is not in this build\n";
#endif
  return loss < 1e-12 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "block_orthogonalisation: " << error.what() << '\n';
  return 2;
}
