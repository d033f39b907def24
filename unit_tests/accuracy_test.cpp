// Each variant on the values where a float product can lose something.
#include <cfloat>
#include <cmath>
#include <random>

#include "support/route.hpp"

namespace oblong::test {
namespace {

Matrix scaled(Matrix matrix, int exponent) {
  return matrix.fill([&](Index i, Index j) { return std::ldexp(matrix(i, j), exponent); });
}

// Both signs, every bit of the significand, and exponents from `lowest` to `highest`.
Matrix wide_range(Index rows, Index cols, int lowest, int highest) {
  std::mt19937 random(7);
  return Matrix(rows, cols).fill([&](Index, Index) {
    const float significand = 1 + static_cast<float>(random() >> 9) * 0x1p-23F;
    const int exponent = lowest + static_cast<int>(random() % (highest - lowest + 1));
    return std::ldexp(random() % 2 == 0 ? significand : -significand, exponent);
  });
}

class Accuracy : public EachRoute {
 protected:
  static Matrix plain(const Matrix& a, const Matrix& b) {
    return plain_product(1, a, b, 0, Matrix(a.rows, b.cols));
  }
};

TEST_P(Accuracy, RandomDataKeepsFloatAccuracy) {
  for (const Index k : {typical_depths().front(), depths().back()}) {
    for (const float low : {0.0F, -1.0F}) {
      const Matrix a = uniform(150, k, low, 1);
      const Matrix b = uniform(k, 140, low, 2);
      EXPECT_LT(relative_error(multiply(a, b), plain(a, b)), 2.5e-7) << "k " << k << ", " << low;
    }
  }
}

TEST_P(Accuracy, IdentityChangesNoBit) {
  // First only values that the tensor cores take, then all of float's range.
  for (const auto& [lowest, highest] : {std::pair(-110, 100), std::pair(-149, 127)}) {
    for (const Index k : typical_depths()) {
      const Matrix b = wide_range(k, 200, lowest, highest);
      EXPECT_TRUE(same(multiply(identity(k), b), b));
      const Matrix a = wide_range(200, k, lowest, highest);
      EXPECT_TRUE(same(multiply(a, identity(k)), a));
    }
  }
}

// One special value, in one operand, with a beta: a tile that is stored and then recomputed would
// add its product twice. The positions reach each tile, each staging warp and both ends of k.
TEST_P(Accuracy, ASpecialValueSpreadsAsInAPlainLoop) {
  constexpr Index size = 260;
  const Matrix c = small_integers(size, size, Storage::rows, 3);
  for (const Index k : typical_depths()) {
    // With 0 and 1 around it, even FLT_MAX gives one result in any order.
    const auto sparse = [](Index i, Index j) { return (i + 2 * j) % 3 == 0 ? 1.0F : 0.0F; };
    const Matrix a = Matrix(size, k).fill(sparse);
    const Matrix b = Matrix(k, size).fill(sparse);
    Index line = 5;
    Index depth = k - 1;
    for (const float special : {INFINITY, -INFINITY, NAN, FLT_MAX, -FLT_MAX}) {
      Matrix special_a = a;
      Matrix special_b = b;
      special_a(line, depth) = special_b(depth, line) = special;
      EXPECT_TRUE(same(multiply(1, special_a, b, 1, c), plain_product(1, special_a, b, 1, c)))
          << special << " in A";
      EXPECT_TRUE(same(multiply(1, a, special_b, 1, c), plain_product(1, a, special_b, 1, c)))
          << special << " in B";
      line += 63;
      depth = (depth + 18) % k;
    }
  }
}

// The tiny value is the only term of its sums, so every bit of it must arrive.
TEST_P(Accuracy, ALoneTinyValueLosesNothing) {
  constexpr Index size = 260;
  constexpr float tiny = 1.2345678e-37F;
  for (const Index k : typical_depths()) {
    for (const Storage storage : {Storage::aligned_rows, Storage::offset_rows, Storage::columns}) {
      for (Index step = 0; step < 8; ++step) {
        const Index line = 37 * step;
        const Index depth = (k - 1 + 9 * step) % k;
        Matrix a(size, k, storage);
        Matrix b(k, size, storage);
        a(line, depth) = b(depth, line) = tiny;
        const Matrix ones_a(size, k, storage, 1);
        const Matrix ones_b(k, size, storage, 1);
        const Matrix c(size, size, Storage::rows, tiny);
        EXPECT_TRUE(same(multiply(1, a, ones_b, 1, c), plain_product(1, a, ones_b, 1, c)));
        EXPECT_TRUE(same(multiply(1, ones_a, b, 1, c), plain_product(1, ones_a, b, 1, c)));
      }
    }
  }
}

TEST_P(Accuracy, TinyTimesHugeLosesNothing) {
  for (const Index k : typical_depths()) {
    for (const int exponent : {-100, -115, -130}) {
      const Matrix a = uniform(140, k, 0.5F, 1);
      const Matrix b = uniform(k, 150, 0.5F, 2);
      for (const bool tiny_a : {true, false}) {
        const Matrix x = scaled(a, tiny_a ? exponent : 127);
        const Matrix y = scaled(b, tiny_a ? 127 : exponent);
        EXPECT_LT(relative_error(multiply(x, y), plain(x, y)), 2.5e-7) << "2^" << exponent;
      }
    }
  }
}

// These split into BF16 pieces exactly, but the tensor cores would drop low bits of their products.
TEST_P(Accuracy, SubnormalPowersOfTwoLoseNothing) {
  for (const Index k : typical_depths()) {
    const Matrix diagonal = scaled(identity(k), -133);
    const Matrix b = wide_range(k, 70, 60, 100);
    EXPECT_TRUE(same(multiply(diagonal, b), scaled(b, -133)));
    const Matrix a = wide_range(70, k, 60, 100);
    EXPECT_TRUE(same(multiply(a, diagonal), scaled(a, -133)));
  }
}

// Ordinary inputs whose products are near the end of the normal range.
TEST_P(Accuracy, SmallProductsMeetTheUsualBound) {
  for (const Index k : typical_depths()) {
    const Matrix a = scaled(uniform(70, k, 0.5F, 1), -62);
    const Matrix b = scaled(uniform(k, 70, 0.5F, 2), -62);
    EXPECT_LT(relative_error(multiply(a, b), plain(a, b)), 2.5e-7);
  }
}

// One term per sum, so a plain loop rounds once, to nearest. The tensor cores would truncate.
TEST_P(Accuracy, SubnormalProductsAreRoundedToNearest) {
  for (const Index k : typical_depths()) {
    const Matrix diagonal = scaled(identity(k), -65);
    const Matrix b = wide_range(k, 70, -70, -65);
    EXPECT_TRUE(same(multiply(diagonal, b), scaled(b, -65)));
  }
}

// The pieces of a positive value have both signs, and so have the overflows of their products.
TEST_P(Accuracy, AnOverflowIsInfiniteWithTheRightSign) {
  for (const Index k : typical_depths()) {
    const Matrix a = scaled(uniform(70, k, 0.5F, 1), 100);
    const Matrix b = scaled(uniform(k, 70, 0.5F, 2), 100);
    EXPECT_TRUE(same(multiply(a, b), Matrix(70, 70, Storage::rows, INFINITY)));
  }
}

TEST_P(Accuracy, RunsGiveIdenticalBits) {
  const Matrix a = uniform(140, depths().back(), -1, 1);
  const Matrix b = uniform(depths().back(), 150, -1, 2);
  const Matrix first = multiply(a, b);
  for (int run = 0; run < 5; ++run) EXPECT_TRUE(same(multiply(a, b), first));
}

INSTANTIATE_TEST_SUITE_P(, Accuracy, testing::ValuesIn(all_routes()), route_name);

using LongSums = Accuracy;

// Equal terms round the same way every time, which is the worst case.
TEST_P(LongSums, AMillionPositiveTermsAreWithin2e5) {
  constexpr Index k = 1000003;
  const Matrix a = Matrix(4, k).fill([](Index i, Index) { return 0.1F + 0.23F * float(i); });
  const Matrix b = Matrix(k, 4).fill([](Index, Index j) { return 1 - 0.17F * float(j); });
  EXPECT_TRUE(near(multiply(a, b), plain(a, b), 2e-5));
}

TEST_P(LongSums, BetaAppliesOnceOverSeveralPasses) {
  constexpr Index k = 3 * detail::longest_run + 5;
  const Matrix a = small_integers(5, k, Storage::rows, 1);
  const Matrix b = small_integers(k, 7, Storage::columns, 2);
  const Matrix c = small_integers(5, 7, Storage::offset_rows, 3);
  EXPECT_TRUE(same(multiply(2, a, b, -3, c), plain_product(2, a, b, -3, c)));
}

TEST_P(LongSums, PartialSumsKeepTheirFraction) {
  const Matrix a(3, 100003, Storage::columns, 0.5F);
  const Matrix b(100003, 2, Storage::rows, 0.25F);
  EXPECT_TRUE(same(multiply(a, b), Matrix(3, 2, Storage::rows, 12500.375F)));
}

std::vector<Route> routes_for_long_sums() {
  std::vector<Route> routes;
  for (const Route& route : all_routes()) {
    if (route.variant != detail::Variant::small_k) routes.push_back(route);
  }
  return routes;
}

INSTANTIATE_TEST_SUITE_P(, LongSums, testing::ValuesIn(routes_for_long_sums()), route_name);

}  // namespace
}  // namespace oblong::test
