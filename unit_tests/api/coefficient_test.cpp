// What alpha and beta may be.
#include <climits>
#include <cmath>
#include <oblong/oblong.hpp>

#include "support/throws.hpp"
#include "support/views.hpp"

namespace oblong::test {
namespace {

using Half = Kokkos::Experimental::half_t;

// alpha A A + beta C, where A is 4 x 4 of twos and C of sevens.
template <class Scalar, class Alpha, class Beta>
Value product_with(const Alpha& alpha, const Beta& beta) {
  const auto A = view_of<Scalar>(filled(4, 4, 2));
  const auto C = view_of<Scalar>(filled(4, 4, 7));
  gemm("N", "N", alpha, A, A, beta, C);
  return to_matrix(C)(3, 3);
}

struct Proxy {
  double value;
  operator double() const { return value; }  // NOLINT(google-explicit-constructor)
};

TEST(Coefficients, MayBeHalves) {
  const auto half = detail::convert<Half>(0.5F);
  EXPECT_EQ(product_with<float>(half, half), 11.5);
  EXPECT_EQ(product_with<Half>(half, half), 11.5);
  EXPECT_EQ(product_with<detail::ComplexDouble>(half, 1), 15.0);
#if KOKKOS_VERSION >= 30600
  EXPECT_EQ(product_with<float>(1, detail::convert<Kokkos::Experimental::bhalf_t>(2.0F)), 30.0);
#endif
}

TEST(Coefficients, MayBeWhateverConvertsToTheSum) {
  enum { two = 2 };
  EXPECT_EQ(product_with<float>(two, Proxy{0.5}), 35.5);
  EXPECT_EQ(product_with<float>(0.5L, true), 15.0);
  EXPECT_EQ(
      product_with<detail::ComplexDouble>(std::complex<double>(0, 1), detail::ComplexFloat(2, 1)),
      Value(14, 23));
  const auto A = view_of<detail::ComplexDouble>(filled(1, 1, 2));
  const auto C = view_of<detail::ComplexDouble>(filled(1, 1, NAN));
  gemm("N", "N", {1, 2}, A, A, {}, C);
  EXPECT_EQ(to_matrix(C)(0, 0), Value(4, 8));
}

TEST(Coefficients, OfAnIntegerSumMayBeWholeNumbersOfAnyType) {
  EXPECT_EQ(product_with<int>(3.0, -1.0F), 41.0);
  EXPECT_EQ(product_with<int>(3.0L, std::size_t{2}), 62.0);
  EXPECT_EQ(product_with<int>(detail::convert<Half>(3.0F), Proxy{1}), 55.0);
  EXPECT_EQ(product_with<unsigned>(1, -1.0), 9.0);
  EXPECT_EQ(product_with<unsigned>(1, -1LL), 9.0);
  EXPECT_EQ(detail::Coefficient<long long>(LLONG_MAX).value, LLONG_MAX);
  EXPECT_EQ(detail::Coefficient<int>(-0x1p31).value, INT_MIN);
}

TEST(Coefficients, ThatAnIntegerSumCannotHoldAreRefusedByEveryCall) {
  const auto A = view_of<int>(filled(4, 4, 2));
  const auto C = view_of<int>(filled(4, 4, 7));
  const auto refused = [&](const std::function<void()>& call, const std::string& cause) {
    EXPECT_TRUE(throws<Error>(call, {cause, "cannot hold"}));
    EXPECT_TRUE(same(to_matrix(C), filled(4, 4, 7)));
  };
  refused([&] { gemm("N", "N", 0.5, A, A, 0, C); }, "oblong::gemm: alpha is 0.5");
  refused([&] { gemm("N", "N", 1, A, A, -2.25F, C); }, "beta is -2.25");
  refused([&] { gemm("N", "N", NAN, A, A, 0, C); }, "alpha is nan");
  refused([&] { gemm("N", "N", 0x1p31, A, A, 0, C); }, "alpha is 2147483648");
  refused([&] { gemm("N", "N", 1LL << 32, A, A, 0, C); }, "alpha is 4294967296");
  refused([&] { gemm("N", "N", detail::convert<Half>(0.5F), A, A, 0, C); }, "alpha is 0.5");
  refused([&] { gemm("N", "N", Proxy{1.5}, A, A, 0, C); }, "alpha is 1.5");
  refused([&] { gram("T", 0.5, A, 0, C); }, "oblong::gram: alpha");
  refused([&] { mode_gram(0, 1, A, 0.5, C); }, "oblong::mode_gram: beta");
  refused([&] { mode_product(0, "N", 0.5, A, A, 0, C); }, "oblong::mode_product: alpha");
  refused([&] { multiply_in_place("N", 0.5, C, A); }, "oblong::multiply_in_place: alpha");
  const Kokkos::View<int***, Kokkos::LayoutRight> one(C.data(), 1, 4, 4);
  refused([&] { batched_gemm("N", "N", 0.5, A, A, 0, one); }, "oblong::batched_gemm: alpha");
  const Kokkos::View<Operands<int>*, Host> list("list", 1);
  list(0) = {A, A, C};
  const VariableBatch<int> batch("N", "N", list);
  refused([&] { batched_gemm(1, batch, 0.5); }, "oblong::batched_gemm: beta is 0.5");
}

}  // namespace
}  // namespace oblong::test
