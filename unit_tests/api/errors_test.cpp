// Bad calls throw an oblong::Error that says what is wrong, and leave C as it was.
#include <oblong/oblong.hpp>

#include "support/throws.hpp"
#include "support/views.hpp"

namespace oblong::test {
namespace {

using Strided = Kokkos::View<float**, Kokkos::LayoutStride>;

class Errors : public testing::Test {
 protected:
  void TearDown() override { EXPECT_TRUE(same(to_matrix(C), filled(4, 4, 7))); }

  template <class AView, class BView, class CView>
  static testing::AssertionResult refused(const AView& a, const BView& b, const CView& c,
                                          std::initializer_list<std::string> parts) {
    return throws<Error>([&] { gemm("N", "N", 1, a, b, 0, c); }, parts);
  }

  const Kokkos::View<float**, Kokkos::LayoutRight> A = to_view(filled(4, 3, 1), "basis");
  const Kokkos::View<float**, Kokkos::LayoutRight> B = to_view(filled(3, 4, 1), "weights");
  const Kokkos::View<float**, Kokkos::LayoutRight> C = to_view(filled(4, 4, 7), "result");
};

TEST_F(Errors, ExtentsThatDisagree) {
  EXPECT_TRUE(refused(A, to_view(Matrix(5, 4), "other"), C,
                      {"oblong::gemm", "op(A) has 3 columns but op(B) has 5 rows",
                       "A \"basis\" is 4 x 3", "B \"other\" is 5 x 4", "C \"result\" is 4 x 4"}));
  EXPECT_TRUE(refused(to_view(Matrix(9, 3)), B, C, {"op(A) has 9 rows but C has 4", "no label"}));
  EXPECT_TRUE(refused(A, to_view(Matrix(3, 2)), C, {"op(B) has 2 columns but C has 4"}));
  EXPECT_TRUE(throws<Error>([&] { gemm("T", "N", 1, A, B, 0, C); }, {"op(A) has 4 columns"}));
}

TEST_F(Errors, ExtentsAreCheckedEvenWithoutWork) {
  EXPECT_TRUE(throws<Error>([&] { gemm("N", "N", 0, A, A, 0, C); }, {"3 columns", "4 rows"}));
  EXPECT_TRUE(refused(A, B, to_view(Matrix(0, 4)), {"4 rows but C has 0"}));
}

TEST_F(Errors, AnUnknownMode) {
  EXPECT_TRUE(throws<Error>([&] { gemm("X", "N", 1, A, B, 0, C); }, {"mode of A is 'X'"}));
  EXPECT_TRUE(throws<Error>([&] { gemm("N", "", 1, A, B, 0, C); }, {"mode of B is byte 0"}));
  EXPECT_TRUE(throws<Error>([&] { gemm(nullptr, "N", 1, A, B, 0, C); }, {"mode of A", "null"}));
}

TEST_F(Errors, AnOutputThatSharesElementsWithAnInput) {
  const auto square = to_view(Matrix(4, 4));
  EXPECT_TRUE(refused(C, square, C, {"C shares elements with A"}));
  const auto first_rows = Kokkos::subview(C, std::pair(0, 3), Kokkos::ALL);
  EXPECT_TRUE(refused(A, first_rows, C, {"C shares elements with B"}));
}

TEST_F(Errors, AnOutputThatSharesElementsWithItself) {
  for (const int row_stride : {0, 3}) {
    const Strided folded(C.data(), Kokkos::LayoutStride(4, row_stride, 4, 1));
    EXPECT_TRUE(refused(A, B, folded, {"itself", "strides " + std::to_string(row_stride)}));
  }
}

TEST_F(Errors, AGramMatrixOverItsInput) {
  EXPECT_TRUE(throws<Error>([&] { gram("T", 1, C, 0, C); }, {"C shares elements with A"}));
  EXPECT_TRUE(throws<Error>([&] { gram(nullptr, 1, A, 0, C); }, {"mode of A", "null"}));
}

TEST_F(Errors, InPlaceOverQOrOverItself) {
  EXPECT_TRUE(throws<Error>([&] { multiply_in_place("N", 1, C, C); },
                            {"V shares elements with Q", "V \"result\" is 4 x 4"}));
  const Strided folded(C.data(), Kokkos::LayoutStride(4, 2, 4, 1));
  EXPECT_TRUE(throws<Error>([&] { multiply_in_place("N", 1, folded, to_view(Matrix(2, 2))); },
                            {"V shares elements with itself"}));
}

TEST_F(Errors, ASpanThatOverflows) {
  const Strided vast(A.data(), Kokkos::LayoutStride(4, std::size_t{1} << 61, 3, 1));
  EXPECT_TRUE(refused(vast, B, C, {"span of A overflows", "2305843009213693952"}));
}

TEST_F(Errors, ElementsWithoutData) {
  EXPECT_TRUE(refused(A, Kokkos::View<float[3][4]>(), C, {"B has elements but no data"}));
  EXPECT_TRUE(refused(A, B, Kokkos::View<float[4][4]>(), {"C has elements but no data"}));
}

TEST_F(Errors, ExplainRefusesWhatGemmWould) {
  EXPECT_TRUE(throws<Error>([&] { explain("N", "N", A, A, C); }, {"oblong::explain", "3 columns"}));
}

}  // namespace
}  // namespace oblong::test
