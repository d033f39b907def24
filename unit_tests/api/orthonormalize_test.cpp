#include <cmath>

#include "support/block_calls.hpp"

namespace oblong::test {
namespace {

class Orthonormalize : public testing::TestWithParam<ScalarKind> {
 protected:
  static bool single() { return is_single_kind(GetParam()); }
  static double promised_condition() { return single() ? 1e2 : 1e6; }
  static Matrix basis(Index m, Index j, Storage storage = Storage::columns) {
    return fourier_columns(GetParam(), m, 0, j, storage);
  }
  static Matrix block(Index m, Index j, Index s, double condition = 10) {
    return conditioned_block(GetParam(), m, j, s, condition);
  }

  static testing::AssertionResult succeeds(const Matrix& v, const Matrix& w, bool on_host = false,
                                           const Options& options = {}) {
    return is_orthonormalized(GetParam(), v, w,
                              call_orthonormalize(GetParam(), on_host, v, w, options));
  }

  /// The status, after checking what it promises.
  static int status_of(const Matrix& v, const Matrix& w) {
    const Factorisation result = call_orthonormalize(GetParam(), false, v, w);
    EXPECT_TRUE(result.status == 0 ? is_orthonormalized(GetParam(), v, w, result)
                                   : keeps_identity(GetParam(), v, w, result));
    EXPECT_TRUE(result.status >= 0 && result.status <= w.cols);
    return result.status;
  }
};

TEST_P(Orthonormalize, EveryWidthMeetsThePromiseAtItsConditionNumber) {
  unsigned turn = 0;
  for (Index s = 1; s <= 66; s += 1 + s / 18 * 7) {
    for (const Index j : {Index{0}, s * 29 % 97 / (s % 2 == 0 ? 1 : 20)}) {
      Options options;
      options.tensor_cores = ++turn % 5 != 0;
      const Index m = 200 + 5003 / (s + 2);
      EXPECT_TRUE(succeeds(basis(m, j, all_storages.at(turn % 6)),
                           conditioned_block(GetParam(), m, j, s, promised_condition(),
                                             all_storages.at((turn + turn / 6) % 6)),
                           turn % 7 == 0, options));
    }
  }
}

TEST_P(Orthonormalize, MoreColumnsThanOnePassHoldsMeetThePromise) {
  EXPECT_TRUE(succeeds(basis(700, 600), block(700, 600, 3, promised_condition())));
  EXPECT_TRUE(succeeds(basis(300, 0), block(300, 0, 131, promised_condition())));
  EXPECT_TRUE(succeeds(basis(300, 7), block(300, 7, 131, promised_condition())));
}

TEST_P(Orthonormalize, AMillionRowsMeetThePromise) {
  constexpr Index m = 1000003;
  EXPECT_TRUE(succeeds(basis(m, 2), block(m, 2, 3, promised_condition())));
  // Equal terms all round the same way.
  for (const Index s : {1, 3}) {
    for (const double value : {0.7, 1.1}) {
      Matrix w = fourier_columns(GetParam(), m, 0, s);
      EXPECT_TRUE(succeeds(basis(m, 0), rounded(GetParam(), w.fill([&](Index i, Index k) {
                             return value + w(i, k) * 1e3 * static_cast<double>(k);
                           }))));
    }
  }
}

TEST_P(Orthonormalize, BeyondThePromiseTheStatusSaysNoOrIsRight) {
  for (const Index j : {0, 5}) {
    for (double condition = promised_condition(); condition < 1e17; condition *= 7)
      status_of(basis(999, j), block(999, j, 12, condition));
    EXPECT_GT(status_of(basis(999, j), block(999, j, 12, 1e18)), 0);
  }
}

TEST_P(Orthonormalize, LaeuchliMatrices) {
  const auto laeuchli = [](double eta) {
    return rounded(GetParam(), Matrix(500, 10).fill([&](Index i, Index k) {
      return i == 0 ? 1 : i == k + 1 ? eta : 0;
    }));
  };
  EXPECT_EQ(status_of(basis(500, 0), laeuchli(4 / promised_condition())), 0);
  for (double eta = 1e-2; eta > 1e-10; eta /= 3) status_of(basis(500, 0), laeuchli(eta));
  EXPECT_EQ(status_of(basis(500, 0), laeuchli(1e-10)), 2);
}

TEST_P(Orthonormalize, MonomialKrylovBases) {
  const auto powers = [](Index s) {
    return rounded(GetParam(), Matrix(2000, s).fill([](Index i, Index k) {
      return std::pow(0.1 + 0.9 * static_cast<double>(i) / 2000, k + 1);
    }));
  };
  EXPECT_EQ(status_of(basis(2000, 1), powers(single() ? 2 : 6)), 0);
  for (Index s = 3; s < 24; ++s) status_of(basis(2000, 1), powers(s));
  EXPECT_GT(status_of(basis(2000, 1), powers(24)), 0);
}

// Each block is ill-conditioned in itself, and leans on those before it.
TEST_P(Orthonormalize, GluedMatricesBlockByBlock) {
  constexpr Index m = 600;
  constexpr Index s = 4;
  constexpr Index blocks = 5;
  const double each = std::sqrt(promised_condition());
  const Matrix whole = block(m, 0, s * blocks, each);
  const Matrix glue = block(s, 0, s, each);
  Matrix v(m, 0);
  for (Index j = 0; j < s * blocks; j += s) {
    const Matrix part = Matrix(m, s).fill([&](Index i, Index k) { return whole(i, j + k); });
    const Matrix w = plain_product(1, part, glue, 0, part, GetParam());
    const Factorisation result = call_orthonormalize(GetParam(), false, v, w);
    ASSERT_TRUE(is_orthonormalized(GetParam(), v, w, result));
    v = Matrix(m, j + s).fill(
        [&](Index i, Index k) { return k < j ? v(i, k) : result.w(i, k - j); });
  }
}

// Its pivots are all large, though its condition number is not.
TEST_P(Orthonormalize, AKahanMatrixIsRefusedAndKept) {
  constexpr Index s = 60;
  const Matrix kahan = Matrix(s, s).fill([](Index i, Index k) {
    return std::pow(0.9, i) * (i == k ? 1 : i < k ? -0.436 : 0);
  });
  EXPECT_GT(status_of(basis(400, 0),
                      plain_product(1, basis(400, s), kahan, 0, Matrix(400, s), GetParam())),
            0);
}

TEST_P(Orthonormalize, TheStatusNamesAZeroOrRepeatedColumn) {
  for (const auto& [j, s, bad] : {std::array<Index, 3>{0, 1, 0},
                                  {0, 2, 1},
                                  {3, 9, 4},
                                  {20, 17, 16},
                                  {2, 70, 20},
                                  {2, 70, 68}}) {
    const Matrix v = basis(500, j);
    const Matrix good = block(500, j, s);
    const auto with_column = [&, bad = bad](const auto& value) {
      return Matrix(good).fill([&](Index i, Index k) { return k == bad ? value(i) : good(i, k); });
    };
    EXPECT_EQ(status_of(v, with_column([](Index) { return Value(); })), bad + 1);
    if (bad > 0) {
      EXPECT_EQ(status_of(v, with_column([&](Index i) { return good(i, 0); })), bad + 1);
    }
    if (j > 0) {
      EXPECT_EQ(status_of(v, with_column([&](Index i) { return v(i, 1); })), bad + 1);
    }
  }
}

TEST_P(Orthonormalize, AColumnThatIsNotFiniteIsNamedAndWIsKept) {
  for (const Index s : {1, 6, 8, 20, 70}) {
    const Index bad = s / 3;  // within the first block
    for (const double special : {double{NAN}, HUGE_VAL}) {
      Matrix w = block(400, s / 2, s);
      w(77, bad) = special;
      const Factorisation result = call_orthonormalize(GetParam(), false, basis(400, s / 2), w);
      EXPECT_EQ(result.status, bad + 1);
      EXPECT_TRUE(same(result.w, w));
      EXPECT_TRUE(same(result.c, Matrix(result.c).fill([](Index, Index) { return 0; })));
      EXPECT_TRUE(
          same(result.r, Matrix(result.r).fill([](Index i, Index k) { return i == k ? 1 : 0; })));
    }
  }
}

TEST_P(Orthonormalize, AColumnsScaleMattersOnlyAtTheEndsOfTheRange) {
  const auto scaled = [](int exponent) {
    Matrix w = block(400, 3, 5);
    return w.fill(
        [&](Index i, Index k) { return w(i, k) * (k == 2 ? std::ldexp(1.0, exponent) : 1); });
  };
  for (const int sign : {-1, 1}) {
    EXPECT_EQ(status_of(basis(400, 3), scaled(sign * (single() ? 48 : 495))), 0);
    EXPECT_EQ(status_of(basis(400, 3), rounded(GetParam(), scaled(sign * (single() ? 70 : 520)))),
              3);
  }
}

TEST_P(Orthonormalize, TooFewRowsAreReportedAndNoColumnsSucceed) {
  EXPECT_EQ(status_of(basis(4, 1), uniform(4, 5, -1, 1, GetParam())), 4);
  EXPECT_EQ(status_of(basis(0, 0), Matrix(0, 2)), 1);
  EXPECT_EQ(status_of(basis(9, 2), Matrix(9, 0)), 0);
}

TEST_P(Orthonormalize, EveryRunGivesTheSameBits) {
  const Matrix v = basis(30011, 5);
  const Matrix w = block(30011, 5, 6);
  const Factorisation first = call_orthonormalize(GetParam(), false, v, w);
  const Factorisation second = call_orthonormalize(GetParam(), false, v, w);
  EXPECT_TRUE(same(first.w, second.w) && same(first.c, second.c) && same(first.r, second.r));
}

INSTANTIATE_TEST_SUITE_P(, Orthonormalize, testing::ValuesIn(all_scalars),
                         [](const auto& info) { return name_of(info.param); });

}  // namespace
}  // namespace oblong::test
