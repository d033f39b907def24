// Scalars that the library holds no kernels for.
#include <cfenv>
#include <cmath>
#include <oblong/oblong.hpp>

#include "support/throws.hpp"
#include "support/views.hpp"

namespace oblong::test {
namespace {

using detail::ComplexDouble;
using detail::ComplexFloat;
using Half = Kokkos::Experimental::half_t;

template <class... Scalars>
using SumOf = detail::Sum<Kokkos::View<Scalars**>...>;
static_assert(std::is_same_v<SumOf<Half, Half, Half>, float>);
static_assert(std::is_same_v<SumOf<float, double, float>, double>);
static_assert(std::is_same_v<SumOf<double, ComplexFloat, ComplexFloat>, ComplexDouble>);

template <class A, class B, class C, class Space = Device>
void expect_exact() {
  using Sum = SumOf<A, B, C>;
  for (const Index k : {0, 1, 37, 9000}) {
    Matrix a = Matrix(10, k).fill_with_integers(1, detail::is_complex<A>);
    const Matrix b = Matrix(k, 7).fill_with_integers(2, detail::is_complex<B>);
    const Matrix c = Matrix(10, 7).fill_with_integers(3, detail::is_complex<C>);
    const auto stored_a =
        view_of<A, Space>(Matrix(k, 10).fill([&](Index i, Index j) { return a(j, i); }));
    a.conjugate = true;
    const auto result = to_view<Kokkos::LayoutLeft, Space, C>(c);
    gemm("C", "N", from_value<Sum>({2, 1}), stored_a, view_of<B, Space>(b), -3, result);
    const ScalarKind exact = detail::is_complex<C> ? ScalarKind::complex64 : ScalarKind::float64;
    EXPECT_TRUE(same(to_matrix(result), plain_product({2, 1}, a, b, -3, c, exact))) << "k " << k;
  }
}

TEST(Generic, Integers) { expect_exact<signed char, signed char, int>(); }
TEST(Generic, MixedPrecisions) { expect_exact<float, double, float>(); }
TEST(Generic, RealTimesComplex) { expect_exact<ComplexFloat, double, ComplexDouble>(); }
TEST(Generic, HalfInputs) { expect_exact<Half, Half, float>(); }

TEST(Generic, TilesOfEverySizeAndLayout) {
  for (const Index m : {1, 5, 64, 131, 700}) {
    for (const auto& [n, k] : {std::pair(1, 9001), std::pair(2, 19), std::pair(18, 700),
                               std::pair(70, 32), std::pair(64, 333)}) {
      const Matrix a = small_integers(m, k, Storage::rows, 1);
      const Matrix b = small_integers(k, n, Storage::rows, 2);
      const Matrix c = small_integers(m, n, Storage::rows, 3);
      const auto C = view_of<double>(c);
      gemm("N", "N", 2, to_view(a), view_of<double>(b), -3, C);
      gemm("N", "N", 2, to_view<Kokkos::LayoutLeft>(a),
           to_view<Kokkos::LayoutLeft, Device, double>(b), 1, C);
      EXPECT_TRUE(same(to_matrix(C), plain_product(4, a, b, -3, c))) << m << " x " << n;
    }
  }
}

TEST(Generic, AnInfinityRaisesNoInvalidOperation) {
  for (const Index k : {9, 10001}) {
    Matrix a = filled(7, k, 1);
    Matrix b = filled(k, 5, 1);
    a(6, 0) = b(k - 1, 4) = INFINITY;
    const auto A = view_of<float, Host>(a);
    const auto B = view_of<double, Host>(b);
    const auto C = view_of<double, Host>(Matrix(7, 5));
    std::feclearexcept(FE_ALL_EXCEPT);
    gemm("N", "N", 1, A, B, 0, C);
    serial_gemm("N", "N", 1, A, B, 1, C);
    EXPECT_EQ(std::fetestexcept(FE_INVALID), 0) << k;
    EXPECT_EQ(C(6, 4), INFINITY);
    EXPECT_EQ(C(5, 3), 2.0 * static_cast<double>(k));
  }
}

TEST(Generic, GramOfMixedScalars) {
  Matrix a = Matrix(9, 3001).fill_with_integers(1, true);
  const Matrix b = Matrix(3001, 9).fill([&](Index i, Index j) { return a(j, i); });
  const Matrix c = Matrix(9, 9).fill_with_integers(2, true);
  const auto C = to_view<Kokkos::LayoutLeft, Device, ComplexDouble>(c);
  gram("C", 2, view_of<ComplexFloat>(b), -3, C);
  a.conjugate = true;
  EXPECT_TRUE(same(to_matrix(C), plain_product(2, a, b, -3, c, ScalarKind::complex64)));
}

TEST(Generic, InPlaceWithMixedScalars) {
  const Matrix v = small_integers(301, 50, Storage::rows, 1);
  const Matrix q = small_integers(40, 50, Storage::rows, 2);
  const auto V = to_view<Kokkos::LayoutLeft>(v);
  multiply_in_place("N", 2, V, view_of<double>(q));
  EXPECT_TRUE(same(to_matrix(V), plain_product(2, Matrix(301, 40).fill(v), q, 0, v)));
}

TEST(Generic, ScalarsThatOnlyAHostHas) {
#ifdef KOKKOS_ENABLE_CUDA
  GTEST_SKIP() << "nvcc compiles every kernel for the device too, which has neither";
#else
  expect_exact<long double, long double, long double, Host>();
  expect_exact<std::complex<double>, std::complex<double>, std::complex<double>, Host>();
#endif
}

template <class Scalar>
void expect_sum_of_ones() {
  const auto C = view_of<Scalar>(filled(4, 4, NAN));
  gemm("N", "N", 1, view_of<Scalar>(filled(4, 8192, 1)), view_of<Scalar>(filled(8192, 4, 1)), 0, C);
  EXPECT_TRUE(same(to_matrix(C), filled(4, 4, 8192)));
}

TEST(Generic, HalvesAreSummedInFloat) {
  expect_sum_of_ones<Half>();
#if KOKKOS_VERSION >= 30600
  expect_sum_of_ones<Kokkos::Experimental::bhalf_t>();
#endif
}

TEST(Generic, TheSumHasTheWidestType) {
  Matrix a = filled(1, 3, 1e8);
  a(0, 1) = 1;
  a(0, 2) = -1e8;
  const auto C = view_of<double>(Matrix(1, 1));
  gemm("N", "N", 1, to_view(a), to_view(filled(3, 1, 1)), 0, C);
  EXPECT_TRUE(same(to_matrix(C), filled(1, 1, 1)));
}

// With and without enough of C to keep k from being split.
TEST(Generic, AMillionPositiveFloatTermsAreWithin2e5) {
  constexpr Index k = 1000003;
  const auto tenth = to_view(filled(1, 1, 0.1F));
  const auto one = view_of<short>(filled(1, 1, 1));
  for (const Index side : {1, 24}) {
    const Kokkos::View<float**, Kokkos::LayoutStride> A(tenth.data(),
                                                        Kokkos::LayoutStride(side, 0, k, 0));
    const Kokkos::View<short**, Kokkos::LayoutStride> B(one.data(),
                                                        Kokkos::LayoutStride(k, 0, side, 0));
    const auto C = to_view(Matrix(side, side));
    gemm("N", "N", 1, A, B, 0, C);
    EXPECT_TRUE(near(to_matrix(C), filled(side, side, double{0.1F} * k), 2e-5));
  }
}

TEST(Generic, KeepsTheBlasRulesAndTheErrors) {
  const auto A = to_view(filled(3, 3, NAN));
  const auto C = view_of<double>(filled(3, 3, 3));
  gemm("N", "N", 0, A, A, 2, C);
  EXPECT_TRUE(throws<Error>([&] { gemm("N", "N", 1, A, C, 0, C); }, {"C shares elements with B"}));
  const Kokkos::View<float**> inside(reinterpret_cast<float*>(C.data()) + 9, 3, 3);
  EXPECT_TRUE(
      throws<Error>([&] { gemm("N", "N", 1, inside, A, 0, C); }, {"C shares elements with A"}));
  EXPECT_TRUE(same(to_matrix(C), filled(3, 3, 6)));
  EXPECT_EQ(explain("N", "N", C, C, A).variant, "generic");
}

}  // namespace
}  // namespace oblong::test
