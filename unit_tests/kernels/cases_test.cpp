// Inputs that have broken other GEMM libraries, through every kernel that can take them.
#include <cmath>

#include "support/calls.hpp"
#include "support/route.hpp"

namespace oblong::test {
namespace {

using namespace std::complex_literals;

Matrix all(Index rows, Index cols, Value value, Storage storage = Storage::rows) {
  return {rows, cols, storage, value};
}

class Cases : public EachRoute {
 protected:
  void expect_everywhere(Value expected, const Matrix& a, const Matrix& b) {
    if (!takes(a.cols)) return;
    EXPECT_TRUE(same(multiply(a, b), all(a.rows, b.cols, expected))) << "k " << a.cols;
    ran = true;
  }
  void TearDown() override {
    if (!ran && !IsSkipped()) GTEST_SKIP() << "this variant does not take this k";
  }

  bool ran = false;
};

TEST_P(Cases, ZeroBetaDoesNotMultiplyTheOldC) {
  expect_everywhere(3, all(67, 3, 1), all(3, 35, 1));
  expect_everywhere(100003, all(3, 100003, 1, Storage::columns), all(100003, 5, 1));
}

TEST_P(Cases, TheRightOperandIsConjugated) {
  for (const Index k : {1, 50000}) {
    for (const auto& [conjugate_a, conjugate_b, term] : {std::tuple(true, false, 11.0 - 2i),
                                                         {false, true, 11.0 + 2i},
                                                         {false, false, -5.0 + 10i},
                                                         {true, true, -5.0 - 10i}}) {
      Matrix a = all(2, k, 1.0 + 2i);
      Matrix b = all(k, 3, 3.0 + 4i);
      a.conjugate = conjugate_a;
      b.conjugate = conjugate_b;
      expect_everywhere(static_cast<double>(k) * (is_complex() ? term : 3.0), a, b);
    }
  }
}

TEST_P(Cases, PartialSumsKeepTheirFraction) {
  expect_everywhere(12500.375, all(3, 100003, 0.5, Storage::columns), all(100003, 2, 0.25));
}

TEST_P(Cases, ScratchIsSizedForTheScalar) {
  expect_everywhere(is_complex() ? 34 : 17, all(25, 17, 1.0 + 1i), all(17, 65, 1.0 - 1i));
}

TEST_P(Cases, NoInputIsShortenedToTf32) {
  // Small k takes the largest identity that fits.
  const Index size = takes(512) ? 512 : depths().back();
  expect_everywhere(1 + 0x1p-20, identity(size), all(size, size, 1 + 0x1p-20));
}

TEST_P(Cases, OddDataOneElementLate) {
  const Index k = takes(107) ? 107 : typical_depths().back();
  const auto late = [](Index rows, Index cols, unsigned seed) {
    return Matrix(rows, cols, Strides{cols, 1, 1}).fill_with_integers(seed, is_complex());
  };
  for (std::size_t plan = 0; plan < plans({1, 105, k, 1}).size(); ++plan) {
    EXPECT_TRUE(is_plain(1, late(1, k, 1), late(k, 105, 2), 1, late(1, 105, 3)));
    ran = true;
  }
}

INSTANTIATE_TEST_SUITE_P(, Cases, testing::ValuesIn(all_routes()), route_name);

using GridLimits = EachRoute;

TEST_P(GridLimits, BatchesAround65536) {
  const Index k = depths().front();
  for (const Index batch : {65535, 65536, 65537}) {
    const auto number = [](Index i, Index) { return static_cast<double>(i % 1000); };
    // The FP16 kernels' guard keeps a kilobyte for each matrix, so they need more workspace.
    const std::vector<detail::Plan> choices = plans({1, 1, k, batch}, Index{1} << 28);
    ASSERT_FALSE(choices.empty());
    const Matrix c =
        multiply_by(choices[next_plan++ % choices.size()], 1, Matrix(batch, k).fill(number),
                    all(batch * k, 1, 1), 0, all(batch, 1, NAN), batch);
    EXPECT_TRUE(same(c, Matrix(batch, 1).fill([&](Index i, Index j) {
      return number(i, j) * static_cast<double>(k);
    })));
  }
}

INSTANTIATE_TEST_SUITE_P(, GridLimits, testing::ValuesIn(all_routes([](const Route& route) {
                           return route.scalar == ScalarKind::float32;
                         })),
                         route_name);

// These never reach a variant.
class WithoutTerms : public testing::TestWithParam<ScalarKind> {
 protected:
  static void expect_everywhere(Value expected, const char* modes, Value alpha, const Matrix& a,
                                const Matrix& b, Value beta, Value old) {
    for (const bool on_host : {false, true}) {
      EXPECT_TRUE(
          same(call_gemm(GetParam(), on_host, modes, alpha, a, b, beta, all(a.rows, b.cols, old)),
               all(a.rows, b.cols, expected)));
    }
  }
};

TEST_P(WithoutTerms, AnEmptyInnerDimensionScalesC) {
  expect_everywhere(6, "NN", 1, Matrix(20, 0), Matrix(0, 14), 3, 2);
  expect_everywhere(6, "NN", NAN, Matrix(20, 0), Matrix(0, 14), 3, 2);
}

TEST_P(WithoutTerms, ARankWithNoRowsClearsC) {
  expect_everywhere(0, "TN", 1, Matrix(4, 0), Matrix(0, 3), 0, NAN);
}

TEST_P(WithoutTerms, ZeroAlphaReadsNoInput) {
  expect_everywhere(6, "NN", 0, all(5, 7, NAN), all(7, 6, NAN), 2, 3);
}

INSTANTIATE_TEST_SUITE_P(, WithoutTerms, testing::ValuesIn(all_scalars),
                         [](const auto& info) { return name_of(info.param); });

}  // namespace
}  // namespace oblong::test
