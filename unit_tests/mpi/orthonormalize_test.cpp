#include <oblong/mpi.hpp>

#include "mpi/ranks.hpp"
#include "support/block_views.hpp"
#include "support/throws.hpp"

namespace oblong::test {
namespace {

Matrix own_rows(const Matrix& a) { return adjoint(own_columns(adjoint(a, false)), false); }

/// The ranks' slices follow one another.
Matrix gathered(const Matrix& own, const Matrix& like) {
  long long first = 0;
  const long long rows = own.rows;
  MPI_Scan(&rows, &first, 1, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
  first -= rows;
  std::vector<Value> all(like.rows * like.cols);
  for (Index i = 0; i < rows * own.cols; ++i)
    all[first * own.cols + i] = own(i / own.cols, i % own.cols);
  MPI_Allreduce(MPI_IN_PLACE, all.data(), static_cast<int>(2 * all.size()), MPI_DOUBLE, MPI_SUM,
                MPI_COMM_WORLD);
  return Matrix(like).fill([&](Index i, Index k) { return all[i * like.cols + k]; });
}

template <class Scalar>
Factorisation over_ranks(const Matrix& v, const Matrix& w) {
  traffic = {};
  Factorisation result = factor_views<Scalar, Device>(
      own_rows(v), own_rows(w),
      [](const auto&... views) { mpi::orthonormalize(MPI_COMM_WORLD, views...); });
  EXPECT_EQ(traffic.collectives, 2);
  EXPECT_TRUE(has_same_bits_on_all_ranks(result.c));
  EXPECT_TRUE(has_same_bits_on_all_ranks(result.r));
  EXPECT_TRUE(has_same_bits_on_all_ranks(filled(1, 1, result.status)));
  result.w = gathered(result.w, w);
  return result;
}

template <class Scalar>
void expect_promise(double condition) {
  constexpr ScalarKind scalar = detail::kind_of<Scalar>;
  for (const auto& [j, s] :
       {std::pair(0, 1), std::pair(0, 7), std::pair(19, 5), std::pair(3, 150)}) {
    const Matrix v = fourier_columns(scalar, 701, 0, j);
    const Matrix w = conditioned_block(scalar, 701, j, s, condition);
    EXPECT_TRUE(is_orthonormalized(scalar, v, w, over_ranks<Scalar>(v, w)));
  }
}

TEST(MpiOrthonormalize, MeetsThePromiseInTwoCollectivesWithUnequalAndEmptySlices) {
  expect_promise<float>(1e2);
  expect_promise<detail::ComplexDouble>(1e6);
}

TEST(MpiOrthonormalize, ABreakdownIsReportedOnAllRanksAndLosesNothing) {
  constexpr ScalarKind scalar = ScalarKind::float32;
  const Matrix v = fourier_columns(scalar, 701, 0, 2);
  Matrix w = conditioned_block(scalar, 701, 2, 4, 10);
  w.fill([&](Index i, Index k) { return w(i, k == 2 ? 0 : k); });
  const Factorisation result = over_ranks<float>(v, w);
  EXPECT_EQ(result.status, 3);
  EXPECT_TRUE(keeps_identity(scalar, v, w, result));
}

class MpiBlock : public testing::Test {
 protected:
  using View = Kokkos::View<float**, Kokkos::LayoutRight>;

  const bool last = own_rank() == last_rank();
  const View V = to_view(Matrix(3, 1)), W = to_view(filled(3, 1, 2), "block");
  const View C = to_view(filled(1, 1, 7)), R = to_view(filled(1, 1, 7));
  const Kokkos::View<int> status{"status"};
};

TEST_F(MpiBlock, DefaultViewsStandForNoRows) {
  mpi::orthonormalize(MPI_COMM_WORLD, Device(), last ? V : View(), last ? W : View(), C, R, status);
  EXPECT_TRUE(near(to_matrix(R), filled(1, 1, std::sqrt(12.0)), 1e-6));
  EXPECT_TRUE(same(to_matrix(C), filled(1, 1, 0)));
}

TEST_F(MpiBlock, OneRanksErrorIsThrownOnAllAndNothingIsWritten) {
  EXPECT_TRUE(throws<Error>(
      [&] { mpi::orthonormalize(MPI_COMM_WORLD, last ? View("short", 2, 1) : V, W, C, R, status); },
      {"oblong::mpi::orthonormalize", "V has 2 rows but W has 3",
       "error of rank " + std::to_string(last_rank())}));
  if (rank_count() > 1) {
    Options options;
    options.check_ranks = true;
    EXPECT_TRUE(throws<Error>(
        [&] {
          mpi::orthonormalize(MPI_COMM_WORLD, V, W, last ? View("C", 2, 1) : C, R, status, options);
        },
        {"C's rows is 1 on one rank but 2"}));
  }
  EXPECT_TRUE(same(to_matrix(W), filled(3, 1, 2)) && same(to_matrix(R), filled(1, 1, 7)));
}

}  // namespace
}  // namespace oblong::test
