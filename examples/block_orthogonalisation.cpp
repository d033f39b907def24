// Orthogonalises a tall basis block by block, as a block Krylov solver does: two passes of block
// Gram-Schmidt, each followed by Cholesky QR.
//
// Usage: block_orthogonalisation [rows [blocks [width of a block]]]
//        mpiexec block_orthogonalisation_mpi [the same]
// The second is this file with ACROSS_RANKS, and spreads the rows over the ranks.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <oblong/oblong.hpp>
#include <stdexcept>
#include <string>

#ifdef ACROSS_RANKS
#include <oblong/mpi.hpp>
#endif
#ifdef HAS_KOKKOS_KERNELS
#include <KokkosBlas3_gemm.hpp>
#endif

using Matrix = Kokkos::View<double**, Kokkos::LayoutLeft>;

// Only the two products that sum over the rows involve other ranks. Every rank gets the same bits
// from them, so all take the same decisions.
struct WithOblong {
#ifdef ACROSS_RANKS
  static void project(const Matrix& V, const Matrix& W, const Matrix& H) {
    oblong::mpi::gemm(MPI_COMM_WORLD, "T", "N", 1, V, W, 0, H);
  }
  static void gram(const Matrix& V, const Matrix& G) {
    oblong::mpi::gram(MPI_COMM_WORLD, "T", 1, V, 0, G);
  }
#else
  static void project(const Matrix& V, const Matrix& W, const Matrix& H) {
    oblong::gemm("T", "N", 1, V, W, 0, H);
  }
  static void gram(const Matrix& V, const Matrix& G) { oblong::gram("T", 1, V, 0, G); }
#endif
  static void subtract(const Matrix& V, const Matrix& H, const Matrix& W) {
    oblong::gemm("N", "N", -1, V, H, 1, W);
  }
  static void multiply(const Matrix& V, const Matrix& Q) {
    oblong::multiply_in_place("N", 1, V, Q);
  }
};

#ifdef HAS_KOKKOS_KERNELS
struct WithKokkosKernels {
  Matrix spare_block;

  static void project(const Matrix& V, const Matrix& W, const Matrix& H) {
    KokkosBlas::gemm("T", "N", 1.0, V, W, 0.0, H);
  }
  static void gram(const Matrix& V, const Matrix& G) { project(V, V, G); }
  static void subtract(const Matrix& V, const Matrix& H, const Matrix& W) {
    KokkosBlas::gemm("N", "N", -1.0, V, H, 1.0, W);
  }
  void multiply(const Matrix& V, const Matrix& Q) const {
    KokkosBlas::gemm("N", "N", 1.0, V, Q, 0.0, spare_block);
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
        blas.project(earlier, block, overlaps);
        blas.subtract(earlier, overlaps, block);
      }
      blas.gram(block, G);
      invert_cholesky_factor(G);
      blas.multiply(block, G);
    }
  }
}

// Columns that differ from one another by a thousandth, so that one pass would not be enough.
void fill(const Matrix& basis, int first_row) {
  Kokkos::parallel_for(
      "fill", basis.extent(0), KOKKOS_LAMBDA(int row) {
        std::uint64_t state = static_cast<std::uint64_t>(first_row) + row;
        for (int col = 0; col < basis.extent_int(1); ++col) {
          state = (state ^ state >> 29) * 6364136223846793005U + 1442695040888963407U;
          basis(row, col) = 1 + 1e-3 * static_cast<double>(state >> 11) * 0x1p-53;
        }
      });
}

// The largest element of V' V - I.
double loss_of_orthogonality(const Matrix& basis) {
  const Matrix G("G", basis.extent(1), basis.extent(1));
  WithOblong::gram(basis, G);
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
double report(const char* name, const Blas& blas, const Matrix& basis, int first_row, int width) {
  double seconds = 0;
  for (int run = 0; run < 2; ++run) {
    fill(basis, first_row);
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

int run(int argc, char** argv, int rank, int ranks) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int rows = argc > 1 ? count_from(argv[1]) : 1000000;
  const int blocks = argc > 2 ? count_from(argv[2]) : 8;
  const int width = argc > 3 ? count_from(argv[3]) : 8;
  if (rows / blocks < width) throw std::invalid_argument("the basis has more columns than rows");
  std::cout << rows << " rows, " << blocks << " blocks of " << width << " columns\n";

  const auto first_row_of = [&](std::int64_t r) { return static_cast<int>(rows * r / ranks); };
  const int first_row = first_row_of(rank);
  const Matrix basis("basis", first_row_of(rank + 1) - first_row,
                     static_cast<std::size_t>(blocks) * width);
  const double loss = report("oblong", WithOblong(), basis, first_row, width);
#if defined(HAS_KOKKOS_KERNELS)
  report("KokkosBlas::gemm", WithKokkosKernels{Matrix("spare", rows, width)}, basis, 0, width);
#elif !defined(ACROSS_RANKS)
  std::cout << "KokkosBlas::gemm: Kokkos Kernels is not in this build\n";
#endif
  return loss < 1e-12 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "block_orthogonalisation: " << error.what() << '\n';
  return 2;
}

int main(int argc, char** argv) {
#ifdef ACROSS_RANKS
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (rank > 0) std::cout.setstate(std::ios::failbit);
  std::cout << "On " << ranks << (ranks == 1 ? " rank: " : " ranks: ");
  const int status = run(argc, argv, rank, ranks);
  // A rank may have failed alone, say for lack of memory, while the others wait for it.
  if (status == 2) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
  return status;
#else
  return run(argc, argv, 0, 1);
#endif
}
