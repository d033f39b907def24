// oblong::gemm on random shapes, strides, offsets and modes, against a plain loop on integers.
// --gtest_random_seed=N with --gtest_shuffle draws other problems than the fixed ones.
#include <cmath>
#include <random>

#include "support/calls.hpp"

namespace oblong::test {
namespace {

class Property : public testing::TestWithParam<ScalarKind> {
 protected:
  Index below(Index end) { return static_cast<Index>(random_() % end); }

  // Mostly small, sometimes a multiple of the tiles or just off one.
  Index extent(int most_bits) {
    const Index free = below(Index{2} << below(most_bits));
    return below(3) > 0 ? free : std::max<Index>(0, (free / 16 + 1) * 16 + below(3) - 1);
  }

  Matrix matrix(Index rows, Index cols, bool is_input) {
    const bool left = below(2) == 0;
    const Index step = below(5) == 0 ? 1 + below(3) : 1;
    Strides strides{(left ? rows : cols) * step + (below(2) == 0 ? 0 : below(9)), step,
                    below(2) == 0 ? 0 : below(8)};
    // Rows of an input may repeat or overlap.
    if (is_input && below(12) == 0) strides.down = below(3);
    if (left) std::swap(strides.down, strides.across);
    return Matrix(rows, cols, strides).fill_with_integers(random_(), is_complex_kind(GetParam()));
  }

  Value factor() { return std::array<Value, 6>{{0, 1, 1, -1, {0.5, 2}, {0, -1}}}.at(below(6)); }
  char mode() { return "NNTCnntc"[below(8)]; }

  const int seed = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;

 private:
  std::mt19937 random_{static_cast<unsigned>(4 * seed) + static_cast<unsigned>(GetParam())};
};

TEST_P(Property, EveryProductIsExactAndWritesOnlyC) {
  for (int trial = 0; trial < 600 && !HasFailure(); ++trial) {
    const int longest = static_cast<int>(below(5));
    const Index m = extent(longest == 0 ? 12 : longest < 3 ? 5 : 8);
    const Index n = extent(longest == 1 ? 12 : longest < 3 ? 5 : 8);
    const Index k = extent(longest == 2 ? 14 : longest < 3 ? 6 : 8);
    const std::string modes{mode(), mode()};
    Matrix a = matrix(m, k, true);
    Matrix b = matrix(k, n, true);
    a.conjugate = std::toupper(modes[0]) == 'C';
    b.conjugate = std::toupper(modes[1]) == 'C';
    const Value alpha = factor();
    const Value beta = factor();
    Matrix c = matrix(m, n, false);
    if (beta == 0.0) c.fill([](Index, Index) { return NAN; });
    Options options;
    options.tensor_cores = below(5) > 0;
    const bool on_host = below(8) == 0;
    EXPECT_TRUE(same(call_gemm(GetParam(), on_host, modes, alpha, a, b, beta, c, options),
                     plain_product(alpha, a, b, beta, c, GetParam())))
        << "seed " << seed << ", trial " << trial << ": " << m << " x " << n << " x " << k << ' '
        << modes;
  }
}

INSTANTIATE_TEST_SUITE_P(, Property, testing::ValuesIn(all_scalars),
                         [](const auto& info) { return name_of(info.param); });

}  // namespace
}  // namespace oblong::test
