// Codes that trap FE_INVALID are killed by it, so a host raises it only where a NaN arises. With
// several threads, these see the flags of the calling one.
#include <cfenv>
#include <cmath>

#include "support/route.hpp"

namespace oblong::test {
namespace {

// No part is zero, and the products of an infinity with these cancel nowhere.
constexpr Value one(1, 0.5);
constexpr Value infinite(INFINITY, 0.5);

class ExceptionFlags : public EachRoute {
 protected:
  // With the infinity in A, B, C, alpha and beta in turn, at the edges of every tile.
  void expect_quiet(const detail::Plan& plan, Index m, Index n, Index k, Storage storage) {
    for (int place = 0; place < 5; ++place) {
      Matrix a(m, k, storage, one);
      Matrix b(k, n, storage, one);
      Matrix c(m, n, storage, one);
      if (place < 3)
        (place == 0 ? a(m - 1, k - 1) : place == 1 ? b(0, n - 1) : c(m - 1, 0)) = infinite;
      std::feclearexcept(FE_ALL_EXCEPT);
      c = multiply_by(plan, place == 3 ? INFINITY : 2, a, b, place == 4 ? INFINITY : 3, c);
      ASSERT_EQ(std::fetestexcept(FE_INVALID), 0)
          << m << " x " << n << " x " << k << ", place " << place << ", tile " << plan.tile.m
          << " x " << plan.tile.n;
      ASSERT_EQ(c(m - 1, place == 1 ? n - 1 : 0).real(), INFINITY);
    }
  }
};

TEST_P(ExceptionFlags, AnInfinityAloneRaisesNoInvalidOperation) {
  const Index k = GetParam().short_k ? 9 : 141;
  for (const auto& [m, n] :
       {std::pair(1, 1), std::pair(7, 5), std::pair(3, 33), std::pair(35, 17)}) {
    for (const detail::Plan& plan : plans({m, n, k, 1})) {
      for (const Storage storage : {Storage::rows, Storage::columns, Storage::scattered})
        expect_quiet(plan, m, n, k, storage);
    }
  }
}

TEST_P(ExceptionFlags, AnInfinityTimesZeroStillRaisesIt) {
  const Index k = GetParam().short_k ? 9 : 141;
  const Matrix a(17, k, Storage::rows, infinite);
  const Matrix b(k, 1);
  std::feclearexcept(FE_ALL_EXCEPT);
  const Matrix c = multiply(a, b);
  if (host_threads() == 1) {
    EXPECT_NE(std::fetestexcept(FE_INVALID), 0);
  }
  EXPECT_TRUE(std::isnan(c(0, 0).real()));
}

INSTANTIATE_TEST_SUITE_P(, ExceptionFlags, testing::ValuesIn(all_routes([](const Route& route) {
                           return route.on_host;
                         })),
                         route_name);

}  // namespace
}  // namespace oblong::test
