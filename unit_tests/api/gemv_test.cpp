// oblong::gemv as users call it.
#include <Kokkos_DynRankView.hpp>
#include <cmath>
#include <oblong/oblong.hpp>

#include "support/throws.hpp"
#include "support/views.hpp"

namespace oblong::test {
namespace {

template <class Scalar>
void expect_exact(ScalarKind scalar, char mode, Index m, Index k, Storage storage, Value beta) {
  const bool complex = is_complex_kind(scalar);
  Matrix a = Matrix(m, k, storage).fill_with_integers(1, complex);
  const Matrix x = Matrix(k, 1, storage).fill_with_integers(2, complex);
  Matrix y = beta == 0.0 ? Matrix(m, 1, storage, NAN)
                         : Matrix(m, 1, storage).fill_with_integers(3, complex);
  a.conjugate = mode == 'c';
  const Matrix expected = plain_product({2, 1}, a, x, beta, y, scalar);
  using Cells = Copy<Scalar, Device>;
  const Cells A(a, Cells::input);
  const Cells X(x, Cells::input);
  Cells Y(y, Cells::output);
  gemv(Device(), &mode, from_value<Scalar>({2, 1}), A.stored(a, mode),
       first_column(X.stored(x, 'N')), from_value<Scalar>(beta), first_column(Y.stored(y, 'N')));
  Y.copy_back(y);
  EXPECT_TRUE(same(y, expected)) << name_of(scalar) << ' ' << mode << ' ' << m << " x " << k
                                 << ", storage " << static_cast<int>(storage);
}

TEST(Gemv, IsExactInEveryScalarModeAndStride) {
  for (const ScalarKind scalar : all_scalars) {
    with_scalar(scalar, [&](auto zero) {
      for (const Storage storage : {Storage::columns, Storage::offset_rows, Storage::scattered}) {
        for (const auto& [m, k] : {std::pair(1, 1), {3001, 3}, {5, 9001}, {130, 67}}) {
          expect_exact<decltype(zero)>(scalar, 'N', m, k, storage, 0);
          expect_exact<decltype(zero)>(scalar, 'T', m, k, storage, {-3, 2});
          expect_exact<decltype(zero)>(scalar, 'c', m, k, storage, 1);
        }
      }
    });
  }
}

Kokkos::View<float*> vector_of(Index size, float value, const std::string& label = "") {
  Kokkos::View<float*> vector(label, size);
  Kokkos::deep_copy(vector, value);
  return vector;
}

template <class View>
testing::AssertionResult holds_only(const View& vector, Value value) {
  Kokkos::fence();
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), vector);
  const auto size = static_cast<Index>(host.extent(0));
  return same(Matrix(size, 1).fill([&](Index i, Index) { return to_value(host(i)); }),
              filled(size, 1, value));
}

TEST(Gemv, WithoutTermsLeavesBetaY) {
  const auto y = vector_of(4, 2);
  gemv("N", 1, to_view(Matrix(4, 0)), vector_of(0, 0), 3, y);
  gemv("T", 1, to_view(Matrix(0, 4)), vector_of(0, 0), 5, y);
  gemv("N", 0, to_view(filled(4, 3, NAN)), vector_of(3, NAN), 7, y);
  EXPECT_TRUE(holds_only(y, 210));
  EXPECT_NO_THROW(gemv("N", 1, to_view(Matrix(0, 3)), vector_of(3, 1), 0, Kokkos::View<float*>()));
}

TEST(Gemv, TakesMixedScalarsAndAnXOfStrideZero) {
  const auto three = vector_of(1, 3);
  const Kokkos::View<const float*, Kokkos::LayoutStride> x(three.data(),
                                                           Kokkos::LayoutStride(700, 0));
  const Kokkos::View<double*> y("y", 5);
  gemv("N", 0.5, view_of<int>(filled(5, 700, 2)), x, 0, y);
  EXPECT_TRUE(holds_only(y, 2100));
}

TEST(Gemv, AMillionFloatsStayWithinTheBoundOfLongSums) {
  constexpr Index terms = 1000003;
  const Kokkos::View<float**, Kokkos::LayoutLeft> A("A", terms, 3);
  Kokkos::deep_copy(A, 0.1F);
  const Kokkos::View<float**, Kokkos::LayoutLeft> y("y", 3, 1);
  gemv("T", 1, A, vector_of(terms, 1), 0, first_column(y));
  EXPECT_TRUE(near(to_matrix(y), filled(3, 1, 0.1 * terms), 2e-5));
}

// A step of Gram-Schmidt: the next column of a basis, against those before it.
TEST(Gemv, YMayBeAnotherColumnOfAsMatrixButNotOneOfA) {
  const auto basis = to_view(filled(50, 4, 2));
  const auto first_three = Kokkos::subview(basis, Kokkos::ALL, std::pair(0, 3));
  gemv("N", -1, first_three, vector_of(3, 1), 1, Kokkos::subview(basis, Kokkos::ALL, 3));
  EXPECT_TRUE(
      throws<Error>([&] { gemv("N", 1, first_three, vector_of(3, 1), 0, first_column(basis)); },
                    {"oblong::gemv: y shares elements with A"}));
  EXPECT_TRUE(same(to_matrix(basis),
                   Matrix(50, 4).fill([](Index, Index j) { return j == 3 ? -4.0 : 2.0; })));
}

TEST(Gemv, AnErrorNamesTheVectorsAndLeavesY) {
  const auto A = to_view(filled(4, 3, 1), "basis");
  const auto y = vector_of(4, 7, "result");
  const auto x = vector_of(3, 1, "weights");
  EXPECT_TRUE(throws<Error>(
      [&] { gemv("T", 1, A, x, 0, y); },
      {"op(A) has 4 columns but x has 3 elements", R"(x "weights" is 3, y "result" is 4.)"}));
  EXPECT_TRUE(throws<Error>([&] { gemv("N", 1, A, x, 0, vector_of(5, 0)); },
                            {"op(A) has 4 rows but y has 5 elements"}));
  EXPECT_TRUE(throws<Error>([&] { gemv("H", 1, A, x, 0, y); }, {"the mode of A is 'H'"}));
  EXPECT_TRUE(throws<Error>([&] { gemv("N", 1, to_view(filled(4, 4, 1)), y, 0, y); },
                            {"y shares elements with x"}));
  const Kokkos::DynRankView<float> matrix("x", 3, 1);
  EXPECT_TRUE(throws<Error>([&] { gemv("N", 1, A, matrix, 0, y); }, {"x has rank 2, not 1"}));
  EXPECT_TRUE(holds_only(y, 7));
}

TEST(Gemv, IsExplainedAsTheProductWithOneColumn) {
  const auto A = to_view(filled(90000, 3, 1));
  const Kokkos::View<float**> X("X", 90000, 1);
  const Kokkos::View<float**> Y("Y", 3, 1);
  const Explanation vectors = explain("T", A, first_column(X), first_column(Y));
  const Explanation columns = explain(Device(), "T", "N", A, X, Y);
  EXPECT_EQ(std::tuple(vectors.m, vectors.n, vectors.k), std::tuple(3, 1, 90000));
  EXPECT_EQ(vectors.variant, columns.variant);
  EXPECT_EQ(vectors.workspace_bytes, columns.workspace_bytes);
  EXPECT_EQ(explain(Device(), "N", A, first_column(Y), first_column(X), Options()).m, 90000);
}

}  // namespace
}  // namespace oblong::test
