#include <cmath>

#include "support/block_calls.hpp"

namespace oblong::test {
namespace {

class UpdateAndProject : public testing::TestWithParam<ScalarKind> {
 protected:
  static testing::AssertionResult is_plain(const BlockUpdateCase& given, bool on_host = false,
                                           const Options& options = {}) {
    return same(call_update_and_project(GetParam(), on_host, given, options),
                plainly_updated(GetParam(), given));
  }
};

TEST_P(UpdateAndProject, EveryWidthIsExact) {
  unsigned seed = 0;
  for (Index s = 1; s <= 70; s += 1 + s / 18 * 5) {
    for (const Index j : {Index{0}, s % 3 + 1, s * 29 % 97}) {
      Options options;
      options.tensor_cores = ++seed % 5 != 0;
      EXPECT_TRUE(is_plain(integer_update(GetParam(), 50 + 3001 / (s + 2), j, s, seed),
                           seed % 7 == 0, options));
    }
  }
}

TEST_P(UpdateAndProject, MoreColumnsThanOnePassHoldsAreExact) {
  EXPECT_TRUE(is_plain(integer_update(GetParam(), 130, 700, 3, 1)));
  EXPECT_TRUE(is_plain(integer_update(GetParam(), 70, 0, 140, 2)));
  EXPECT_TRUE(is_plain(integer_update(GetParam(), 70, 9, 140, 3)));
}

TEST_P(UpdateAndProject, EmptyExtentsLeaveAGOfZerosOrNone) {
  EXPECT_TRUE(is_plain(integer_update(GetParam(), 0, 3, 2, 1)));
  EXPECT_TRUE(is_plain(integer_update(GetParam(), 0, 0, 1, 1)));
  EXPECT_TRUE(is_plain(integer_update(GetParam(), 0, 600, 2, 1)));
  EXPECT_TRUE(is_plain(integer_update(GetParam(), 1, 3, 2, 1)));
  EXPECT_TRUE(is_plain(integer_update(GetParam(), 9, 3, 0, 1)));
}

TEST_P(UpdateAndProject, AGWithNoRowsAsksForNoProjection) {
  for (const Index j : {0, 1, 20, 600}) {
    BlockUpdateCase given = integer_update(GetParam(), 333, j, j % 7 + 1, 4);
    given.g = Matrix(0, j % 2 * given.w.cols);
    EXPECT_TRUE(is_plain(given));
  }
}

TEST_P(UpdateAndProject, TheOwnBlockMirrorsAndEveryRunGivesTheSameBits) {
  for (const Index s : {2, 7, 20, 131}) {
    const Index j = s % 4;
    const Index m = 20000 / s;
    const auto random = [&](Index rows, Index cols) {
      return uniform(rows, cols, -1, rows + cols, GetParam());
    };
    const BlockUpdateCase given{random(m, j), random(j, s), random(m, s), random(s, s),
                                Matrix(j + s, s)};
    const BlockUpdateCase result = call_update_and_project(GetParam(), false, given);
    EXPECT_LT(relative_error(result.g, plainly_updated(GetParam(), given).g),
              is_single_kind(GetParam()) ? 1e-6 : 2e-15);
    EXPECT_TRUE(same(call_update_and_project(GetParam(), false, given), result));
    EXPECT_TRUE(same(result.g, Matrix(result.g).fill([&](Index i, Index k) {
      return i < j ? result.g(i, k) : std::conj(result.g(j + k, i - j));
    })));
  }
}

TEST_P(UpdateAndProject, ANanSpreadsAsInAPlainLoop) {
  const Value nan(NAN, is_complex_kind(GetParam()) ? NAN : 0);
  for (const Index s : {1, 5, 18}) {
    BlockUpdateCase given = integer_update(GetParam(), 301, s, s, s);
    given.c(0, s - 1) = nan;
    const BlockUpdateCase result = call_update_and_project(GetParam(), false, given);
    const BlockUpdateCase expected = plainly_updated(GetParam(), given);
    EXPECT_TRUE(same(result.w, expected.w));
    // A diagonal is real, whatever it holds.
    const auto real_parts = [](Matrix x) {
      return x.fill([&](Index i, Index k) { return x(i, k).real(); });
    };
    EXPECT_TRUE(same(real_parts(result.g), real_parts(expected.g)));

    given = integer_update(GetParam(), 301, s, s, s);
    given.v(17, 0) = nan;
    EXPECT_TRUE(same(call_update_and_project(GetParam(), false, given).w,
                     plainly_updated(GetParam(), given).w));
  }
}

INSTANTIATE_TEST_SUITE_P(, UpdateAndProject, testing::ValuesIn(all_scalars),
                         [](const auto& info) { return name_of(info.param); });

}  // namespace
}  // namespace oblong::test
