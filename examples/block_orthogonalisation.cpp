// Solves A X = B by restarted block GMRES, once with oblong's fused calls and once with separate
// products. This form of GMRES, also known as GCR, keeps the residuals of a cycle in Z and factors
// A Z = V T, with V orthonormal and T upper triangular.
//
// Usage: block_orthogonalisation [rows [blocks in a cycle [right-hand sides]]]
//        mpiexec block_orthogonalisation_mpi [the same]
// The second is this file with ACROSS_RANKS, and spreads the rows over the ranks.
#include <array>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <oblong/oblong.hpp>
#include <stdexcept>
#include <string>

#ifdef ACROSS_RANKS
#include <oblong/mpi.hpp>
#endif

using Matrix = Kokkos::View<double**, Kokkos::LayoutLeft>;
using HostMatrix = Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace>;

// Only sums over the rows involve other ranks. All get the same sums, and so take the same steps.
#ifdef ACROSS_RANKS
void project(double alpha, const Matrix& V, const Matrix& W, const Matrix& H) {
  oblong::mpi::gemm(MPI_COMM_WORLD, "T", "N", alpha, V, W, 0, H);
}
void gram(const Matrix& W, const Matrix& G) { oblong::mpi::gram(MPI_COMM_WORLD, "T", 1, W, 0, G); }
double sum_over_ranks(double own) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return own;
}
#else
void project(double alpha, const Matrix& V, const Matrix& W, const Matrix& H) {
  oblong::gemm("T", "N", alpha, V, W, 0, H);
}
void gram(const Matrix& W, const Matrix& G) { oblong::gram("T", 1, W, 0, G); }
double sum_over_ranks(double own) { return own; }
#endif

Matrix rows_of(const Matrix& X, int first, int count) {
  return Kokkos::subview(X, std::pair(first, first + count), Kokkos::ALL);
}
Matrix columns_of(const Matrix& X, int first, int count) {
  return Kokkos::subview(X, Kokkos::ALL, std::pair(first, first + count));
}
HostMatrix on_host(const Matrix& X) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), X);
}

Matrix identity(int side) {
  Matrix I("I", side, side);
  Kokkos::parallel_for(
      "identity", side, KOKKOS_LAMBDA(int i) { I(i, i) = 1; });
  return I;
}

// The Frobenius norm of W, from each rank's G that ends with W' W.
double norm_from(const Matrix& G) {
  const auto host = on_host(G);
  const int width = G.extent_int(1);
  double squares = 0;
  for (int i = 0; i < width; ++i) squares += host(G.extent_int(0) - width + i, i);
  return std::sqrt(sum_over_ranks(squares));
}

double norm_of(const Matrix& W) {
  const Matrix G("G", W.extent(1), W.extent(1));
  oblong::gram("T", 1, W, 0, G);
  return norm_from(G);
}

// Y = T^-1 Y in the first `count` rows, for an upper triangular T.
void back_substitute(const HostMatrix& T, int count, const HostMatrix& Y) {
  for (int col = 0; col < Y.extent_int(1); ++col) {
    for (int row = count - 1; row >= 0; --row) {
      for (int i = row + 1; i < count; ++i) Y(row, col) -= T(row, i) * Y(i, col);
      Y(row, col) /= T(row, row);
    }
  }
}

// The two steps that move most of the solver's bytes, in three passes and in one.
struct Fused {
  Kokkos::View<int> status{"status"};
  Matrix I, G;

  Fused(int /*columns*/, int width) : I(identity(width)), G("G", width + width, width) {}

  // Makes W orthonormal, with the old W = V C + W R. Returns 0, or the column that prevents it.
  [[nodiscard]] int orthonormalize(const Matrix& V, const Matrix& W, const Matrix& C,
                                   const Matrix& R) const {
#ifdef ACROSS_RANKS
    oblong::mpi::orthonormalize(MPI_COMM_WORLD, V, W, C, R, status);
#else
    oblong::orthonormalize(V, W, C, R, status);
#endif
    int column = 0;
    Kokkos::deep_copy(column, status);
    return column;
  }

  // Adds V C to W, and returns the norm of the sum.
  [[nodiscard]] double add(const Matrix& V, const Matrix& C, const Matrix& W) const {
    oblong::update_and_project(V, C, W, I, G);
    return norm_from(G);
  }
};

// The same steps from separate products: two rounds of Gram-Schmidt and Cholesky QR.
struct Unfused {
  Matrix overlaps, inverse;
  std::array<Matrix, 2> factors;

  Unfused(int columns, int width)
      : overlaps("overlaps", columns, width),
        inverse("inverse", width, width),
        factors{Matrix("first factor", width, width), Matrix("second factor", width, width)} {}

  // Replaces G by its Cholesky factor, and finds the inverse of that. Returns 0, or the first
  // column whose pivot is not above `least`.
  [[nodiscard]] int factorise(const Matrix& G, double least) const {
    const auto R = on_host(G);
    const HostMatrix host_inverse("inverse", R.extent(0), R.extent(1));
    for (int col = 0; col < R.extent_int(1); ++col) {
      for (int row = 0; row <= col; ++row) {
        for (int i = 0; i < row; ++i) R(row, col) -= R(i, row) * R(i, col);
        R(row, col) = row < col ? R(row, col) / R(row, row) : std::sqrt(R(col, col));
        if (row < col) R(col, row) = 0;
      }
      if (!(R(col, col) > least)) return col + 1;
      host_inverse(col, col) = 1;
    }
    back_substitute(R, R.extent_int(0), host_inverse);
    Kokkos::deep_copy(G, R);
    Kokkos::deep_copy(inverse, host_inverse);
    return 0;
  }

  [[nodiscard]] int orthonormalize(const Matrix& V, const Matrix& W, const Matrix& C,
                                   const Matrix& R) const {
    const Matrix second_c = rows_of(overlaps, 0, V.extent_int(1));
    for (const int round : {0, 1}) {
      if (V.extent(1) > 0) {
        project(1, V, W, round == 0 ? C : second_c);
        oblong::gemm("N", "N", -1, V, round == 0 ? C : second_c, 1, W);
      }
      gram(W, factors[round]);
      // A column that the second round shortens much was only rounding error.
      if (const int column = factorise(factors[round], round == 0 ? 0 : 0.5)) return column;
      oblong::multiply_in_place("N", 1, W, inverse);
    }
    oblong::gemm("N", "N", 1, second_c, factors[0], 1, C);
    oblong::gemm("N", "N", 1, factors[1], factors[0], 0, R);
    return 0;
  }

  [[nodiscard]] double add(const Matrix& V, const Matrix& C, const Matrix& W) const {
    oblong::gemm("N", "N", 1, V, C, 1, W);
    oblong::gram("T", 1, W, 0, factors[0]);
    return norm_from(factors[0]);
  }
};

// Y = A X, for convection and diffusion along a line. Each rank has a line of its own, which spares
// the example a halo exchange.
void apply_operator(const Matrix& X, const Matrix& Y) {
  const int last = X.extent_int(0) - 1;
  Kokkos::parallel_for(
      "apply A", X.extent(0), KOKKOS_LAMBDA(int row) {
        for (int col = 0; col < X.extent_int(1); ++col) {
          Y(row, col) = 4 * X(row, col) - (row > 0 ? 1.5 * X(row - 1, col) : 0) -
                        (row < last ? 0.5 * X(row + 1, col) : 0);
        }
      });
}

template <class Way>
class BlockGmres {
 public:
  BlockGmres(int rows, int blocks, int width)
      : blocks_(blocks),
        width_(width),
        columns_(blocks * width),
        way_(columns_, width),
        Z_("Z", rows, columns_),
        V_("V", rows, columns_),
        T_("T", columns_, columns_),
        Y_("Y", columns_, width) {}

  // Improves X until its residual B - A X has a norm below `goal`. Returns the number of steps.
  [[nodiscard]] int solve(const Matrix& X, const Matrix& residual, double goal) const {
    constexpr int most_steps = 200;
    int steps = 0;
    End end = End::full;
    while (end == End::full && steps < most_steps) end = cycle(X, residual, goal, steps);
    if (end != End::dependent || width_ == 1) return steps;
    // Narrower blocks can go on where the columns of this one have become dependent.
    const int half = width_ / 2;
    for (const auto& [first, count] : {std::pair(0, half), std::pair(half, width_ - half)}) {
      steps += BlockGmres(X.extent_int(0), blocks_, count)
                   .solve(columns_of(X, first, count), columns_of(residual, first, count), goal);
    }
    return steps;
  }

 private:
  enum class End { converged, full, dependent };

  // Takes a step for each block of V, and then updates X.
  End cycle(const Matrix& X, const Matrix& residual, double goal, int& steps) const {
    End end = End::full;
    int done = 0;
    while (end == End::full && done < columns_) {
      const Matrix W = columns_of(V_, done, width_);
      const Matrix t = columns_of(T_, done, width_);
      const Matrix y = rows_of(Y_, done, width_);
      Kokkos::deep_copy(Matrix::execution_space(), columns_of(Z_, done, width_), residual);
      apply_operator(residual, W);
      const int status = way_.orthonormalize(columns_of(V_, 0, done), W, rows_of(t, 0, done),
                                             rows_of(t, done, width_));
      if (status != 0) {
        end = End::dependent;
        break;
      }
      project(-1, W, residual, y);
      if (way_.add(W, y, residual) < goal) end = End::converged;
      done += width_;
      ++steps;
    }
    // The residual has changed by V Y, which is A Z T^-1 Y.
    const auto Y = on_host(Y_);
    back_substitute(on_host(T_), done, Y);
    Kokkos::deep_copy(Y_, Y);
    oblong::gemm("N", "N", -1, columns_of(Z_, 0, done), rows_of(Y_, 0, done), 1, X);
    return end;
  }

  int blocks_, width_, columns_;
  Way way_;
  Matrix Z_, V_, T_, Y_;
};

Matrix random_solution(int first_row, int rows, int width) {
  Matrix X("solution", rows, width);
  Kokkos::parallel_for(
      "fill", rows, KOKKOS_LAMBDA(int row) {
        std::uint64_t state = static_cast<std::uint64_t>(first_row) + row;
        for (int col = 0; col < width; ++col) {
          for (int i = 0; i < 2; ++i)
            state = (state ^ state >> 29) * 6364136223846793005U + 1442695040888963407U;
          X(row, col) = static_cast<double>(state >> 11) * 0x1p-53 - 0.5;
        }
      });
  return X;
}

// Returns whether the solver finds `solution`. The first of two runs takes the costs of starting.
template <class Way>
bool report(const char* name, const Matrix& solution, int blocks) {
  const int rows = solution.extent_int(0);
  const int width = solution.extent_int(1);
  const BlockGmres<Way> solver(rows, blocks, width);
  const Matrix X("X", rows, width);
  const Matrix residual("residual", rows, width);
  int steps = 0;
  double seconds = 0;
  for (int run = 0; run < 2; ++run) {
    Kokkos::deep_copy(X, 0);
    apply_operator(solution, residual);
    const double goal = 1e-10 * norm_of(residual);
    const Kokkos::Timer timer;
    steps = solver.solve(X, residual, goal);
    Kokkos::fence();
    seconds = timer.seconds();
  }
  oblong::gemm("N", "N", -1, solution, identity(width), 1, X);
  const double error = norm_of(X) / norm_of(solution);
  std::cout << name << ": " << steps << " steps, relative error " << error << ", " << seconds * 1e3
            << " ms\n";
  return error < 1e-8;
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
  if (blocks > 10000 / width) throw std::invalid_argument("a cycle may have 10000 columns at most");
  std::cout << rows << " rows, " << width << " right-hand sides, " << blocks << " blocks a cycle\n";

  const auto first_row_of = [&](std::int64_t r) { return static_cast<int>(rows * r / ranks); };
  const int first_row = first_row_of(rank);
  const Matrix solution = random_solution(first_row, first_row_of(rank + 1) - first_row, width);
  const bool fused_is_right = report<Fused>("fused", solution, blocks);
  const bool unfused_is_right = report<Unfused>("unfused", solution, blocks);
  return fused_is_right && unfused_is_right ? 0 : 1;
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
