#include <cmath>
#include <oblong/error.hpp>

#include "support/calls.hpp"
#include "support/throws.hpp"

namespace oblong::test {
namespace {

class Gram : public testing::TestWithParam<ScalarKind> {
 protected:
  static Matrix integers(Index rows, Index cols, Storage storage, unsigned seed) {
    return Matrix(rows, cols, storage).fill_with_integers(seed, is_complex_kind(GetParam()));
  }

  static testing::AssertionResult is_plain(char mode, Value alpha, Matrix a, Value beta,
                                           const Matrix& c, bool on_host = false,
                                           const Options& options = {}) {
    Matrix b = Matrix(a.cols, a.rows).fill([&](Index i, Index j) { return a(j, i); });
    a.conjugate = std::toupper(mode) == 'C';
    b.conjugate = std::toupper(mode) == 'N';
    return same(call_gram(GetParam(), on_host, mode, alpha, a, beta, c, options),
                plain_product(alpha, a, b, beta, c, GetParam()))
           << ", mode " << mode << ", " << a.rows << " x " << a.cols;
  }

  static void expect_mirrored(char mode, const Matrix& c) {
    const Matrix mirror = Matrix(c.rows, c.cols).fill([&](Index i, Index j) {
      return mode == 'T' ? c(j, i) : std::conj(c(j, i));
    });
    EXPECT_TRUE(same(c, mirror)) << "mode " << mode << ", side " << c.rows;
    EXPECT_NE(c(0, c.cols - 1), 0.0);
  }
};

// The old C is not symmetric, so a triangle that was copied would show.
TEST_P(Gram, EveryWidthModeAndStorageIsExact) {
  for (Index width = 1; width <= 70; ++width) {
    Options options;
    options.tensor_cores = width % 5 != 0;
    for (const char mode : {"Nn"[width % 2], "Tt"[width % 2], "Cc"[width % 2]}) {
      const Matrix a = integers(width, 600 + 9001 / width, all_storages.at((width + mode) % 6), 1);
      const Matrix c = integers(width, width, all_storages.at(width / 2 % 6), 2);
      EXPECT_TRUE(is_plain(mode, {2, 1}, a, {-3, 2}, c, width % 7 == 0, options));
    }
  }
}

// In double, Hopper keeps these triangles in registers; Planner.AWideGram checks that it does.
TEST_P(Gram, WideAndLongIsExact) {
  if (GetParam() != ScalarKind::float64) GTEST_SKIP() << "the other scalars take panels at any k";
  for (const Index width : {33, 47, 57, 64}) {
    Matrix a = integers(width, 40003, all_storages.at(width % 6), 1);
    a(width - 1, 40002) = INFINITY;
    EXPECT_TRUE(is_plain('T', 2, a, -3, integers(width, width, Storage::columns, 2)));
  }
}

TEST_P(Gram, MirrorsBitForBitWithARealDiagonal) {
  for (const auto& [width, k] :
       {std::pair(33, 100003), std::pair(7, 100003), std::pair(24, 30011), std::pair(200, 301)}) {
    const Matrix a = uniform(width, k, -1, 1, GetParam());
    for (const char mode : {'N', 'T', 'C'}) {
      const Matrix c(width, width, Storage::rows, NAN);
      expect_mirrored(mode, call_gram(GetParam(), false, mode, 0.3, a, 0, c));
    }
  }
}

TEST_P(Gram, ACTooLargeForTheWorkspaceGoesInBlocks) {
  const Index side = is_single_kind(GetParam()) ? 2101 : 1501;
  const Matrix a = integers(side, 3, Storage::columns, 1);
  EXPECT_TRUE(is_plain('C', {2, 1}, a, -3, integers(side, side, Storage::columns, 2)));
  const Matrix c(side, side, Storage::rows, NAN);
  expect_mirrored('T',
                  call_gram(GetParam(), false, 'T', 1, uniform(side, 3, -1, 1, GetParam()), 0, c));
}

TEST_P(Gram, AnInfinitySpoilsOnlyItsRowAndColumn) {
  for (const Index width : {3, 20, 150}) {
    Matrix a(width, 5001, Storage::rows, 1);
    a(1, 5000) = INFINITY;
    EXPECT_TRUE(is_plain('T', 1, a, 1, integers(width, width, Storage::rows, 2)));
  }
}

TEST_P(Gram, KeepsTheBlasRules) {
  const auto all = [](Index side, Value value) { return Matrix(side, side, Storage::rows, value); };
  EXPECT_TRUE(same(call_gram(GetParam(), false, 'C', 0, all(5, NAN), 2, all(5, 3)), all(5, 6)));
  EXPECT_TRUE(same(call_gram(GetParam(), false, 'C', 1, Matrix(5, 0), 0, all(5, NAN)), all(5, 0)));
  EXPECT_TRUE(is_plain('N', 1, Matrix(0, 7), 0, Matrix(0, 0)));
}

TEST_P(Gram, RefusesACOfAnotherSizeAndAnUnknownMode) {
  const auto refused = [](char mode, const Matrix& c, const std::string& cause) {
    return throws<Error>([&] { call_gram(GetParam(), false, mode, 1, Matrix(4, 9), 0, c); },
                         {"oblong::gram", cause});
  };
  EXPECT_TRUE(refused('C', Matrix(9, 9), "the product is 4 x 4 but C is 9 x 9"));
  EXPECT_TRUE(refused('N', Matrix(4, 5), "A (no label) is 4 x 9, C (no label) is 4 x 5"));
  EXPECT_TRUE(refused('H', Matrix(4, 4), "the mode of A is 'H'"));
}

INSTANTIATE_TEST_SUITE_P(, Gram, testing::ValuesIn(all_scalars),
                         [](const auto& info) { return name_of(info.param); });

}  // namespace
}  // namespace oblong::test
