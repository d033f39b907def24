// Belos and Anasazi on the 3-D Laplacian of a cube. Nothing here knows of oblong: linking
// oblong::kokkos_kernels is the only change.
//
//   trilinos_solvers block_gmres|gmres|lobpcg SIDE
#include <AnasaziBasicEigenproblem.hpp>
#include <AnasaziLOBPCGSolMgr.hpp>
#include <AnasaziTpetraAdapter.hpp>
#include <BelosBlockGmresSolMgr.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Tpetra_Core.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

namespace {

using Teuchos::RCP;
using Teuchos::rcp;
using Map = Tpetra::Map<>;
using Matrix = Tpetra::CrsMatrix<>;
using MultiVector = Tpetra::MultiVector<>;
using Operator = Tpetra::Operator<>;
using Global = Map::global_ordinal_type;

constexpr double tolerance = 1e-6;

struct Outcome {
  int iterations;
  /// The largest relative residual, worked out from the solver's answer.
  double residual;
  double seconds;
};

// The seven-point stencil, with zeros on the boundary.
RCP<const Matrix> laplacian(const RCP<const Map>& map, Global side) {
  const auto matrix = rcp(new Matrix(map, 7));
  for (Global row = map->getMinGlobalIndex(); row <= map->getMaxGlobalIndex(); ++row) {
    std::vector<Global> columns{row};
    for (const Global step : {Global{1}, side, side * side}) {
      if (row / step % side > 0) columns.push_back(row - step);
      if (row / step % side < side - 1) columns.push_back(row + step);
    }
    std::vector<double> values(columns.size(), -1);
    values[0] = 6;
    matrix->insertGlobalValues(row, columns, values);
  }
  matrix->fillComplete();
  return matrix;
}

RCP<MultiVector> random_vectors(const Matrix& A, int count) {
  const auto vectors = rcp(new MultiVector(A.getRangeMap(), count));
  // Tpetra takes its seed from here, and every run is to solve the same problem.
  std::srand(1);
  vectors->randomize();
  return vectors;
}

// The largest |A x - b| / |b| of any column.
double relative_residual(const Matrix& A, const MultiVector& X, const MultiVector& B) {
  MultiVector residuals(B, Teuchos::Copy);
  A.apply(X, residuals, Teuchos::NO_TRANS, 1, -1);
  double largest = 0;
  for (std::size_t i = 0; i < B.getNumVectors(); ++i) {
    const double ratio = residuals.getVector(i)->norm2() / B.getVector(i)->norm2();
    if (!(ratio <= largest)) largest = ratio;
  }
  return largest;
}

Outcome gmres(const RCP<const Matrix>& A, int block_size, int blocks) {
  const auto B = random_vectors(*A, block_size);
  const auto X = rcp(new MultiVector(A->getDomainMap(), block_size));
  const auto problem = rcp(new Belos::LinearProblem<double, MultiVector, Operator>(A, X, B));
  problem->setProblem();
  const auto settings = rcp(new Teuchos::ParameterList);
  settings->set("Block Size", block_size);
  settings->set("Num Blocks", blocks);
  settings->set("Maximum Iterations", 100000);
  settings->set("Maximum Restarts", 100000);
  settings->set("Convergence Tolerance", tolerance);
  Belos::BlockGmresSolMgr<double, MultiVector, Operator> solver(problem, settings);

  const Kokkos::Timer timer;
  solver.solve();
  const double seconds = timer.seconds();
  return {solver.getNumIters(), relative_residual(*A, *X, *B), seconds};
}

// The largest eigenvalues. Those of a cube come singly and in threes, and four end with a group.
Outcome lobpcg(const RCP<const Matrix>& A) {
  constexpr int wanted = 4;
  const auto problem = rcp(new Anasazi::BasicEigenproblem<double, MultiVector, Operator>(
      A, random_vectors(*A, 2 * wanted)));
  problem->setHermitian(true);
  problem->setNEV(wanted);
  problem->setProblem();
  Teuchos::ParameterList settings;
  settings.set("Which", "LR");
  settings.set("Block Size", 2 * wanted);
  settings.set("Maximum Iterations", 100000);
  settings.set("Convergence Tolerance", tolerance);
  Anasazi::LOBPCGSolMgr<double, MultiVector, Operator> solver(problem, settings);

  const Kokkos::Timer timer;
  const bool converged = solver.solve() == Anasazi::Converged;
  const double seconds = timer.seconds();
  if (!converged) return {solver.getNumIters(), INFINITY, seconds};
  const auto& solution = problem->getSolution();
  MultiVector scaled(*solution.Evecs, Teuchos::Copy);
  for (int i = 0; i < solution.numVecs; ++i)
    scaled.getVectorNonConst(i)->scale(solution.Evals[i].realpart);
  return {solver.getNumIters(), relative_residual(*A, *solution.Evecs, scaled), seconds};
}

}  // namespace

int main(int argc, char** argv) try {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const std::string solver = argc == 3 ? argv[1] : "";
  const Global side = argc == 3 ? std::strtol(argv[2], nullptr, 10) : 0;
  if ((solver != "block_gmres" && solver != "gmres" && solver != "lobpcg") || side < 6 ||
      side > 1000) {
    std::cerr
        << "usage: trilinos_solvers block_gmres|gmres|lobpcg SIDE, with a side from 6 to 1000\n";
    return 2;
  }
  const auto comm = Tpetra::getDefaultComm();
  const auto A = laplacian(rcp(new Map(side * side * side, 0, comm)), side);
  const Outcome outcome = solver == "lobpcg"  ? lobpcg(A)
                          : solver == "gmres" ? gmres(A, 1, 50)
                                              : gmres(A, 4, 25);
  if (comm->getRank() == 0) {
    std::cout << outcome.iterations << " iterations, residual " << outcome.residual << ", "
              << outcome.seconds << " s\n";
  }
  return outcome.residual <= tolerance ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
