#include <cmath>
#include <oblong/error.hpp>

#include "support/calls.hpp"
#include "support/throws.hpp"

namespace oblong::test {
namespace {

class InPlace : public testing::TestWithParam<ScalarKind> {
 protected:
  static Matrix integers(Index rows, Index cols, Storage storage, unsigned seed) {
    return Matrix(rows, cols, storage).fill_with_integers(seed, is_complex_kind(GetParam()));
  }

  static testing::AssertionResult is_plain(char mode, Value alpha, const Matrix& v, Matrix q,
                                           bool on_host = false, const Options& options = {}) {
    q.conjugate = std::toupper(mode) == 'C';
    const auto first_columns = [&](Index cols) {
      Matrix part = v;
      part.cols = cols;
      return part;
    };
    Matrix expected =
        plain_product(alpha, first_columns(q.rows), q, 0, first_columns(q.cols), GetParam());
    expected.cols = v.cols;
    return same(call_in_place(GetParam(), on_host, mode, alpha, v, q, options), expected)
           << ", mode " << mode << ", " << v.rows << " x " << q.cols << " x " << q.rows;
  }
};

TEST_P(InPlace, EveryWidthIsExactAndKeepsTheOtherColumns) {
  for (Index k = 1; k <= 70; ++k) {
    Options options;
    options.tensor_cores = k % 5 != 0;
    for (const Index n : {k, 1 + k * 29 % 67}) {
      const Matrix v =
          integers(300 + 9001 / k, std::max(k, n) + k % 3, all_storages.at((k + n / 2) % 6), 1);
      const Matrix q = integers(k, n, all_storages.at(k / 2 % 6), 2);
      EXPECT_TRUE(is_plain(
          "NTCntc" [(k + n / 3) % 6], { 2, 1 }, v, q, k % 7 == 0, options));
    }
  }
}

TEST_P(InPlace, WideOnesAreExact) {
  for (const auto& [k, n] : {std::pair(150, 150), std::pair(300, 20), std::pair(9, 400),
                             std::pair(140, 200), std::pair(20001, 2)}) {
    for (const Storage storage : {Storage::rows, Storage::columns}) {
      EXPECT_TRUE(is_plain('N', -2, integers(k > 999 ? 9 : 261, std::max(k, n), storage, 1),
                           integers(k, n, Storage::rows, 2)));
    }
  }
}

// On a CPU the sums of so few columns wait in scratch, and so need no workspace.
TEST_P(InPlace, DeepOnesAreExactOnAHost) {
  alignas(16) char nothing[16];
  Options options;
  options.workspace = nothing;
  for (const auto& [k, n] : {std::pair(257, 32), std::pair(600, 3), std::pair(300, 128)}) {
    if (n > 64 && !is_compiled(GetParam())) continue;
    for (const Storage storage : {Storage::offset_rows, Storage::columns}) {
      EXPECT_TRUE(is_plain('T', {2, 1}, integers(611, k, storage, 1),
                           integers(k, n, Storage::rows, 2), true,
                           is_compiled(GetParam()) ? options : Options{}));
    }
  }
}

// Q reverses the columns, so the check needs no product.
TEST_P(InPlace, AVTooLargeForTheWorkspaceGoesInPanels) {
  constexpr Index width = 130;
  const Index rows = (Index{17} << 20) / width / bytes_of(GetParam()) | 1;
  const Matrix q =
      Matrix(width, width).fill([](Index i, Index j) { return i + j == width - 1 ? 1 : 0; });
  const Matrix v =
      integers(rows, width, is_single_kind(GetParam()) ? Storage::columns : Storage::rows, 1);
  EXPECT_TRUE(same(call_in_place(GetParam(), false, 'N', 1, v, q),
                   Matrix(v).fill([&](Index i, Index j) { return v(i, width - 1 - j); })));
}

// A kernel that stored a row and then recomputed it would read its own results.
TEST_P(InPlace, AnInfinitySpreadsAsInAPlainLoop) {
  for (const Index width : {1, 13, 64, 140}) {
    const Matrix v(700, width, Storage::rows, 1);
    const Matrix q = Matrix(width, width).fill([](Index i, Index j) { return (i + j) % 3; });
    Matrix special_v = v;
    Matrix special_q = q;
    special_v(333, width - 1) = special_q(width - 1, 0) = INFINITY;
    EXPECT_TRUE(is_plain('N', 1, special_v, q));
    EXPECT_TRUE(is_plain('N', 1, v, special_q));
  }
}

TEST_P(InPlace, WithoutTermsTheColumnsBecomeZero) {
  const Matrix v = Matrix(6, 4).fill([](Index, Index j) { return j < 3 ? NAN : 7; });
  const Matrix cleared = Matrix(6, 4).fill([](Index, Index j) { return j < 3 ? 0 : 7; });
  EXPECT_TRUE(
      same(call_in_place(GetParam(), false, 'N', 0, v, Matrix(2, 3, Storage::rows, NAN)), cleared));
  EXPECT_TRUE(same(call_in_place(GetParam(), false, 'N', 1, v, Matrix(0, 3)), cleared));
  EXPECT_TRUE(same(call_in_place(GetParam(), false, 'N', 1, v, Matrix(3, 0)), v));
  EXPECT_TRUE(is_plain('N', 1, Matrix(0, 4), Matrix(4, 4)));
}

TEST_P(InPlace, RefusesTooFewColumnsAndAnUnknownMode) {
  const auto refused = [](char mode, const Matrix& q, const std::string& cause) {
    return throws<Error>([&] { call_in_place(GetParam(), false, mode, 1, Matrix(9, 4), q); },
                         {"oblong::multiply_in_place", cause, "V (no label) is 9 x 4, Q"});
  };
  EXPECT_TRUE(refused('N', Matrix(5, 2), "op(Q) has 5 rows but V has only 4 columns"));
  EXPECT_TRUE(refused('T', Matrix(2, 5), "op(Q) has 5 columns but V has only 4 columns"));
  EXPECT_TRUE(refused('?', Matrix(2, 2), "the mode of Q is '?'"));
}

INSTANTIATE_TEST_SUITE_P(, InPlace, testing::ValuesIn(all_scalars),
                         [](const auto& info) { return name_of(info.param); });

}  // namespace
}  // namespace oblong::test
