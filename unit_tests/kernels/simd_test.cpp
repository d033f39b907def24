// What the CPU's main loops add to the variants' tests: blocks, copies and threads.
#include <cmath>

#include "kernels/simd/spec.hpp"
#include "support/route.hpp"

namespace oblong::test {
namespace {

using detail::Plan;
using detail::Request;

class Simd : public EachRoute {
 protected:
  static Matrix integers(Index rows, Index cols, Storage storage, unsigned seed) {
    return Matrix(rows, cols, storage).fill_with_integers(seed, is_complex());
  }

  static std::vector<Plan> plans_on(int threads, const Request& request) {
    return detail::all_plans(
        request,
        {"CPU", detail::capability::cpu, detail::host_multiprocessors, GetParam().simd, threads},
        detail::SimdSpec::name);
  }
};

// Several blocks of k and of columns, the last of each incomplete.
TEST_P(Simd, EveryPlanBeyondOneBlock) {
  for (const auto& [m, n, k] : {std::array<Index, 3>{71, 421, 530}, {7, 1101, 70}, {67, 3, 2100}}) {
    for (const Storage storage : {Storage::offset_rows, Storage::columns}) {
      const Matrix a = integers(m, k, storage, 1);
      const Matrix b = integers(k, n, storage, 2);
      const Matrix c = integers(m, n, Storage::rows, 3);
      const Matrix expected = plain_product({2, 1}, a, b, -3, c, scalar());
      for (const Plan& plan : plans_on(1, {{m, n, k, 1}, scalar()}))
        EXPECT_TRUE(same(multiply_by(plan, {2, 1}, a, b, -3, c), expected)) << m << " x " << n;
    }
  }
}

// The plans are for a sum so long that it needs this, and serve a short one too.
TEST_P(Simd, SumsThatAreStagedInScratchReachC) {
  constexpr Index m = 701;
  constexpr Index n = 291;
  const Matrix a = integers(m, 5, Storage::rows, 1);
  const Matrix b = integers(5, n, Storage::columns, 2);
  const Matrix c = integers(m, n, Storage::offset_rows, 3);
  const Matrix expected = plain_product({2, 1}, a, b, -3, c, scalar());
  Request request{{m, n, 1000000, 1}, scalar()};
  request.most_workspace = 0;
  const std::vector<Plan> plans = plans_on(1, request);
  EXPECT_EQ(detail::params_of<detail::SimdSpec>(plans.front())->staged_cols > 0,
            is_single_kind(scalar()));
  for (const Plan& plan : plans)
    EXPECT_TRUE(same(multiply_by(plan, {2, 1}, a, b, -3, c), expected));
}

TEST_P(Simd, EveryMicroKernelWithEveryEdge) {
  // Fifteen rows are a tile of each height.
  for (const Index m : {2, 15}) {
    for (Index n = 1; n <= 66; ++n) {
      const Index k = 1 + (5 * n + m) % 37;
      Matrix a = integers(m, k, all_storages.at(n % 6), 1);
      Matrix b = integers(k, n, all_storages.at((m + n / 2) % 6), 2);
      a.conjugate = n % 3 == 0;
      b.conjugate = n % 2 == 0;
      const Value beta = n % 5 == 0 ? 0 : -3;
      const Matrix c =
          beta == 0.0 ? Matrix(m, n, Storage::rows, NAN) : integers(m, n, Storage::rows, 3);
      const Matrix expected = plain_product(2, a, b, beta, c, scalar());
      for (const Plan& plan : plans_on(1, {{m, n, k, 1}, scalar()}))
        EXPECT_TRUE(same(multiply_by(plan, 2, a, b, beta, c), expected)) << m << " x " << n;
    }
  }
}

TEST_P(Simd, NarrowRowsOfEveryWidthWithAnyCoefficients) {
  for (Index width = 1; width <= 18; ++width) {
    for (const auto& [m, n, k] :
         {std::array<Index, 3>{151, width, 1 + width % 9}, {2 + width % 3, width, 301}}) {
      const Matrix a = integers(m, k, k < m ? Storage::rows : Storage::columns, 1);
      const Matrix b = integers(k, n, Storage::rows, 2);
      const Matrix c = integers(m, n, all_storages.at((width + m) % 6), 3);
      const Matrix expected = plain_product({2, 1}, a, b, {-3, 2}, c, scalar());
      for (const Plan& plan : plans_on(1, {{m, n, k, 1}, scalar()}))
        EXPECT_TRUE(same(multiply_by(plan, {2, 1}, a, b, {-3, 2}, c), expected)) << m << " x " << n;
    }
  }
}

TEST_P(Simd, OuterProductsWithAnyCoefficients) {
  unsigned turn = 0;
  for (const Index n : {96, 103}) {
    for (const Value beta : {Value(0), Value(-3), Value(-3, 2)}) {
      Matrix a = integers(70, 1, Storage::offset_rows, 1);
      Matrix b = integers(1, n, Storage::rows, 2);
      a.conjugate = ++turn % 2 == 0;
      b.conjugate = turn % 4 < 2;
      const Value alpha = n == 96 ? Value(2, 1) : 2;
      const Matrix c = beta == 0.0 ? Matrix(70, n, Storage::rows, NAN)
                                   : integers(70, n, Storage::offset_rows, 3);
      const Matrix expected = plain_product(alpha, a, b, beta, c, scalar());
      for (const Plan& plan : plans_on(1, {{70, n, 1, 1}, scalar()}))
        EXPECT_TRUE(same(multiply_by(plan, alpha, a, b, beta, c), expected)) << "turn " << turn;
    }
  }
}

TEST_P(Simd, EveryTinyBatch) {
  constexpr Index batch = 53;
  for (Index number = 0; number < Index{7} * 7 * 2; ++number) {
    const Index m = 1 + number % 7;
    const Index n = 1 + number / 7 % 7;
    const Index k = 1 + number % 5;
    const Matrix a = integers(batch * m, k, all_storages.at(number % 6), 1);
    const Matrix b = integers(batch * k, n, all_storages.at(number / 49 * (1 + number % 5)), 2);
    const Matrix c = integers(batch * m, n, all_storages.at(number / 49 * (number % 3)), 3);
    const Plan plan = plans_on(number % 2 == 0 ? 1 : 2, {{m, n, k, batch}, scalar()}).front();
    EXPECT_EQ(detail::params_of<detail::SimdSpec>(plan)->loop, detail::SimdLoop::small);
    EXPECT_TRUE(same(multiply_by(plan, 2, a, b, -3, c, batch),
                     plain_batch(2, a, b, -3, c, batch, scalar())))
        << m << " x " << n << " x " << k;
  }
}

TEST_P(Simd, TheNumberOfThreadsChangesNoBit) {
  for (const auto& [m, n, k] :
       {std::array<Index, 3>{333, 411, 270}, {9, 30001, 7}, {20001, 5, 9}, {5, 7, 40001}}) {
    const Matrix a = uniform(m, k, -1, 1, scalar());
    const Matrix b = uniform(k, n, -1, 2, scalar());
    const Matrix c = uniform(m, n, -1, 3, scalar());
    const Request request{{m, n, k, 1}, scalar()};
    const std::vector<Plan> one = plans_on(1, request);
    const std::vector<Plan> many = plans_on(37, request);
    ASSERT_EQ(one.size(), many.size());
    for (std::size_t i = 0; i < one.size(); ++i) {
      EXPECT_EQ(one[i].nanoseconds, many[i].nanoseconds) << "or another plan might win";
      EXPECT_TRUE(
          same(multiply_by(many[i], 0.3, a, b, 0.7, c), multiply_by(one[i], 0.3, a, b, 0.7, c)))
          << m << " x " << n << ", plan " << i;
    }
  }
}

TEST_P(Simd, EveryPlanOfAGramMatrixGetsItsUpperTriangleRight) {
  for (const Index side : {5, 29, 203}) {
    const Matrix a = integers(side, 90, Storage::rows, 1);
    const Matrix b =
        Matrix(90, side, Storage::columns).fill([&](Index i, Index j) { return a(j, i); });
    const Matrix c(side, side);
    const auto upper = [&](const Matrix& x) {
      return Matrix(side, side).fill([&](Index i, Index j) { return i <= j ? x(i, j) : 0.0; });
    };
    const Matrix expected = upper(plain_product(1, a, b, 0, c, scalar()));
    Request request{{side, side, 90, 1}, scalar()};
    request.upper_only = true;
    for (const int threads : {1, 37}) {
      for (const Plan& plan : plans_on(threads, request))
        EXPECT_TRUE(same(upper(multiply_by(plan, 1, a, b, 0, c)), expected)) << side;
    }
  }
}

// Equal terms round the same way every time, which is the worst case.
TEST_P(Simd, AMillionPositiveTermsAreWithin2e5InEveryPlan) {
  constexpr Index k = 1000003;
  const Matrix a = Matrix(2, k).fill([](Index i, Index) { return 0.1F + 0.23F * float(i); });
  const Matrix b = Matrix(k, 3).fill([](Index, Index j) { return 1 - 0.17F * float(j); });
  const Matrix expected = plain_product(1, a, b, 0, Matrix(2, 3), scalar());
  Request request{{2, 3, k, 1}, scalar()};
  for (const Index workspace : {detail::most_workspace_bytes, Index{0}}) {
    request.most_workspace = workspace;
    for (const Plan& plan : plans_on(1, request))
      EXPECT_TRUE(near(multiply_by(plan, 1, a, b, 0, Matrix(2, 3)), expected, 2e-5));
  }
}

INSTANTIATE_TEST_SUITE_P(, Simd, testing::ValuesIn(all_routes([](const Route& route) {
                           return route.simd != detail::Simd::none;
                         })),
                         route_name);

}  // namespace
}  // namespace oblong::test
