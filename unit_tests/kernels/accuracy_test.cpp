// Each variant on the values where a product can lose something.
#include <cfloat>
#include <cmath>
#include <random>

#include "support/route.hpp"

namespace oblong::test {
namespace {

Matrix scaled(Matrix matrix, int exponent) {
  return matrix.fill([&](Index i, Index j) {
    return std::ldexp(static_cast<float>(matrix(i, j).real()), exponent);
  });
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
    return plain_product(1, a, b, 0, Matrix(a.rows, b.cols), scalar());
  }
};

// The ends of float's range, where the tensor cores' components fail.
using SingleRange = Accuracy;

TEST_P(Accuracy, RandomDataKeepsTheScalarsAccuracy) {
  // A sum of k terms in any order is within about the root of k roundings. On the BF16 tensor cores
  // the promise is tighter.
  for (const Index k : {typical_depths().front(), depths().back()}) {
    const double terms = static_cast<double>(k) * (is_complex() ? 2 : 1);
    const double usual =
        (1 + std::sqrt(is_single_kind(scalar()) ? std::min(terms, 256.0) : terms) / 2) *
        (is_single_kind(scalar()) ? 0x1p-24 : 0x1p-53);
    const double bound = splits_into_bf16(GetParam()) ? 2.5e-7 : usual;
    for (const double low : {0, -1}) {
      const Matrix a = uniform(70, k, low, 1, scalar());
      const Matrix b = uniform(k, 60, low, 2, scalar());
      EXPECT_LT(error_against_long_double(multiply(a, b), a, b), bound) << "k " << k << ", " << low;
    }
  }
}

TEST_P(Accuracy, IdentityChangesNoBit) {
  const Index k = typical_depths().back();
  Matrix b = uniform(k, 70, -1, 1, scalar());
  if (!is_single_kind(scalar())) {
    b.fill(
        [&](Index i, Index j) { return b(i, j) * std::ldexp(1, static_cast<int>(j) * 30 - 1060); });
  }
  EXPECT_TRUE(same(multiply(identity(k), b), b));
  const Matrix a = Matrix(70, k).fill([&](Index i, Index j) { return b(j, i); });
  EXPECT_TRUE(same(multiply(a, identity(k)), a));
}

TEST_P(SingleRange, IdentityChangesNoBit) {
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
      EXPECT_TRUE(is_plain(1, special_a, b, 1, c)) << special << " in A";
      EXPECT_TRUE(is_plain(1, a, special_b, 1, c)) << special << " in B";
      line += 63;
      depth = (depth + 18) % k;
    }
  }
}

// The tiny value is the only term of its sums, so every bit of it must arrive.
TEST_P(SingleRange, ALoneTinyValueLosesNothing) {
  constexpr Index size = 260;
  constexpr float tiny = 1.2345678e-37F;
  for (const Index k : typical_depths()) {
    for (const Storage storage : {Storage::aligned_rows, Storage::offset_rows, Storage::columns}) {
      for (Index step = 0; step < 8; step += splits_into_bf16(GetParam()) ? 1 : 4) {
        const Index line = 37 * step;
        const Index depth = (k - 1 + 9 * step) % k;
        Matrix a(size, k, storage);
        Matrix b(k, size, storage);
        a(line, depth) = b(depth, line) = tiny;
        const Matrix ones_a(size, k, storage, 1);
        const Matrix ones_b(k, size, storage, 1);
        const Matrix c(size, size, Storage::rows, tiny);
        EXPECT_TRUE(is_plain(1, a, ones_b, 1, c));
        EXPECT_TRUE(is_plain(1, ones_a, b, 1, c));
      }
    }
  }
}

TEST_P(SingleRange, TinyTimesHugeLosesNothing) {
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

// These split into BF16 components exactly, but the tensor cores would drop low bits of their
// products.
TEST_P(SingleRange, SubnormalPowersOfTwoLoseNothing) {
  for (const Index k : typical_depths()) {
    const Matrix diagonal = scaled(identity(k), -133);
    const Matrix b = wide_range(k, 70, 60, 100);
    EXPECT_TRUE(same(multiply(diagonal, b), scaled(b, -133)));
    const Matrix a = wide_range(70, k, 60, 100);
    EXPECT_TRUE(same(multiply(a, diagonal), scaled(a, -133)));
  }
}

// Ordinary inputs whose products are near the end of the normal range.
TEST_P(SingleRange, SmallProductsMeetTheUsualBound) {
  for (const Index k : typical_depths()) {
    const Matrix a = scaled(uniform(70, k, 0.5F, 1), -62);
    const Matrix b = scaled(uniform(k, 70, 0.5F, 2), -62);
    EXPECT_LT(relative_error(multiply(a, b), plain(a, b)), 2.5e-7);
  }
}

// One term per sum, so a plain loop rounds once, to nearest. The tensor cores would truncate.
TEST_P(SingleRange, SubnormalProductsAreRoundedToNearest) {
  for (const Index k : typical_depths()) {
    const Matrix diagonal = scaled(identity(k), -65);
    const Matrix b = wide_range(k, 70, -70, -65);
    EXPECT_TRUE(same(multiply(diagonal, b), scaled(b, -65)));
  }
}

// The components of a positive value have both signs, and so have the overflows of their products.
TEST_P(SingleRange, AnOverflowIsInfiniteWithTheRightSign) {
  for (const Index k : typical_depths()) {
    const Matrix a = scaled(uniform(70, k, 0.5F, 1), 100);
    const Matrix b = scaled(uniform(k, 70, 0.5F, 2), 100);
    EXPECT_TRUE(same(multiply(a, b), Matrix(70, 70, Storage::rows, INFINITY)));
  }
}

TEST_P(Accuracy, RunsGiveIdenticalBits) {
  const Matrix a = uniform(140, depths().back(), -1, 1, scalar());
  const Matrix b = uniform(depths().back(), 150, -1, 2, scalar());
  const Matrix first = multiply(a, b);
  for (int run = 0; run < 5; ++run) {
    next_plan = 0;
    EXPECT_TRUE(same(multiply(a, b), first));
  }
}

INSTANTIATE_TEST_SUITE_P(, Accuracy, testing::ValuesIn(all_routes()), route_name);
INSTANTIATE_TEST_SUITE_P(, SingleRange, testing::ValuesIn(all_routes([](const Route& route) {
                           return is_single_kind(route.scalar);
                         })),
                         route_name);

using LongSums = Accuracy;

// Equal terms round the same way every time, which is the worst case.
TEST_P(LongSums, AMillionPositiveTermsAreWithin2e5) {
  constexpr Index k = 1000003;
  const Matrix a = Matrix(2, k).fill([](Index i, Index) { return 0.1F + 0.23F * float(i); });
  const Matrix b = Matrix(k, 3).fill([](Index, Index j) { return 1 - 0.17F * float(j); });
  EXPECT_TRUE(near(multiply(a, b), plain(a, b), 2e-5));
}

TEST_P(LongSums, BetaAppliesOnceOverSeveralPasses) {
  constexpr Index k = 3 * detail::longest_accumulation + 5;
  const Matrix a = small_integers(5, k, Storage::rows, 1);
  const Matrix b = small_integers(k, 7, Storage::columns, 2);
  const Matrix c = small_integers(5, 7, Storage::offset_rows, 3);
  EXPECT_TRUE(is_plain(2, a, b, -3, c));
}

INSTANTIATE_TEST_SUITE_P(, LongSums, testing::ValuesIn(all_routes([](const Route& route) {
                           return !route.short_k;
                         })),
                         route_name);

using Bf16Sums = Accuracy;

// The longest k that is summed in one run, in two and in three, and one just beyond the first.
TEST_P(Bf16Sums, StayWithinThePromiseAtAnyDepth) {
  for (const Index terms : {5000, 7000, 20000, 45000}) {
    const Index k = is_complex() ? terms / 2 : terms;
    const Matrix a = uniform(48, k, 0, 1, scalar());
    const Matrix b = uniform(k, 48, 0, 2, scalar());
    EXPECT_LT(relative_error(multiply(a, b), plain(a, b)), 2.5e-7) << "k " << k;
  }
}

INSTANTIATE_TEST_SUITE_P(, Bf16Sums, testing::ValuesIn(all_routes([](const Route& route) {
                           return splits_into_bf16(route) &&
                                  route.variant == detail::variants::blocked;
                         })),
                         route_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Bf16Sums);

}  // namespace
}  // namespace oblong::test
