// The FP16 kernels' guard under attack. Every element is held to the bound of docs/accuracy.md,
// against a sum in double.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "support/route.hpp"

namespace oblong::test {
namespace {

using detail::Plan;
using Draw = std::function<double(Index line, Index k)>;

// Of one part of one element.
struct Exact {
  double sum = 0, magnitudes = 0;

  void add(double term) {
    sum += term;
    magnitudes += std::abs(term);
  }
  [[nodiscard]] bool admits(double actual, double terms) const {
    if (!std::isfinite(sum)) return std::isnan(sum) ? std::isnan(actual) : actual == sum;
    const double bound = std::min(terms * 0x1p-24, 2e-5) * magnitudes + terms * 0x1p-150;
    return std::abs(actual - sum) <= bound;
  }
};

class ScaledFp16 : public EachRoute {
 protected:
  // Two blocks of each operand, of which the second is ragged.
  static constexpr Index m = 133, n = 141;

  double uniform_in(double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  }
  Index below(Index end) { return static_cast<Index>(random() % end); }
  double ordinary() { return uniform_in(-1, 1); }

  static Value drawn(const Draw& draw, Index line, Index k) {
    const auto real = static_cast<float>(draw(line, k));
    return {real, is_complex() ? static_cast<float>(draw(line, k)) : 0.0F};
  }
  Matrix rows_of(Index k, const Draw& draw, Index rows = m) {
    return Matrix(rows, k, all_storages.at(below(all_storages.size()))).fill([&](Index i, Index p) {
      return drawn(draw, i, p);
    });
  }
  Matrix columns_of(Index k, const Draw& draw, Index cols = n) {
    return Matrix(k, cols, all_storages.at(below(all_storages.size()))).fill([&](Index p, Index j) {
      return drawn(draw, j, p);
    });
  }

  /// Takes the next plan. With a beta of 1, a tile that both kernels stored would show.
  testing::AssertionResult is_within_bound(const Matrix& a, const Matrix& b) {
    const Storage storage = all_storages.at(below(all_storages.size()));
    return is_within_bound(a, b, multiply(1, a, b, 1, Matrix(a.rows, b.cols, storage)));
  }

  static testing::AssertionResult is_within_bound(const Matrix& a, const Matrix& b,
                                                  const Matrix& c) {
    const auto terms = static_cast<double>(a.cols * (is_complex() ? 2 : 1));
    for (Index at = 0; at < a.rows * b.cols; ++at) {
      const Index i = at / b.cols;
      const Index j = at % b.cols;
      Exact real;
      Exact imaginary;
      for (Index p = 0; p < a.cols; ++p) {
        const Value x = a(i, p);
        const Value y = b(p, j);
        real.add(x.real() * y.real());
        if (!is_complex()) continue;
        real.add(-x.imag() * y.imag());
        imaginary.add(x.real() * y.imag());
        imaginary.add(x.imag() * y.real());
      }
      if (!real.admits(c(i, j).real(), terms) || !imaginary.admits(c(i, j).imag(), terms)) {
        return testing::AssertionFailure()
               << "C(" << i << ", " << j << ") is " << testing::PrintToString(c(i, j))
               << " and not " << Value(real.sum, imaginary.sum) << ", with k = " << a.cols;
      }
    }
    return testing::AssertionSuccess();
  }

  /// Tries the values in A, in B, and in both, with ordinary ones in the other operand.
  void attack(Index k, const Draw& draw) {
    const Draw plain = [&](Index, Index) { return ordinary(); };
    EXPECT_TRUE(is_within_bound(rows_of(k, draw), columns_of(k, plain))) << "in A";
    EXPECT_TRUE(is_within_bound(rows_of(k, plain), columns_of(k, draw))) << "in B";
    EXPECT_TRUE(is_within_bound(rows_of(k, draw), columns_of(k, draw))) << "in both";
  }

  std::mt19937_64 random{17};
};

TEST_P(ScaledFp16, UniformNormalAndLogNormalDataTakeTheFastPath) {
  std::normal_distribution<double> normal;
  const Draw draws[] = {[&](Index, Index) { return uniform_in(0, 1); },
                        [&](Index, Index) { return ordinary(); },
                        [&](Index, Index) { return normal(random); },
                        [&](Index, Index) { return std::exp(normal(random)); }};
  for (const Draw& draw : draws) {
    for (const Index k : {128, 512, 4096}) {
      const Matrix a = rows_of(k, draw, k > 512 ? 20 : m);
      const Matrix b = columns_of(k, draw);
      const Matrix c = multiply(a, b);
      EXPECT_EQ(refused_tiles, 0) << k;
      EXPECT_TRUE(is_within_bound(a, b, c));
      EXPECT_LT(relative_error(c, plain_product(1, a, b, 0, c, scalar())), 2.5e-7) << k;
    }
  }
}

TEST_P(ScaledFp16, LinesOfAnyScaleAndLinesOfZerosTakeTheFastPath) {
  const Draw draw = [&](Index line, Index) {
    return line % 7 == 3 ? 0 : std::ldexp(ordinary(), static_cast<int>(line * 37 % 110) - 55);
  };
  EXPECT_TRUE(is_within_bound(rows_of(256, draw), columns_of(256, draw)));
  EXPECT_EQ(refused_tiles, 0);
}

TEST_P(ScaledFp16, LinesGradedOverTheWholeRange) {
  // Operands take opposite ends, so that no product overflows.
  for (int top = -149; top <= 127; top += 23) {
    const auto graded = [&](int highest) -> Draw {
      return [this, highest](Index line, Index) {
        return std::ldexp(ordinary(), highest - static_cast<int>(line % 24));
      };
    };
    for (const int product : {-130, 0, 110}) {
      const int other = std::clamp(product - top, -149, 127);
      EXPECT_TRUE(is_within_bound(rows_of(128, graded(top)), columns_of(128, graded(other))))
          << "2^" << top << " times 2^" << other;
    }
  }
}

TEST_P(ScaledFp16, ValuesSpreadOrGradedAlongK) {
  for (const double spread : {2, 4, 6, 9, 14, 25, 55}) {
    SCOPED_TRACE(spread);
    constexpr Index k = 256;
    attack(k, [&](Index, Index) { return ordinary() * std::exp2(uniform_in(-spread, spread)); });
    // Every term is of one size, though no two values of a line are.
    const auto slope = [&](double sign) -> Draw {
      return [this, rise = sign * spread](Index, Index p) {
        return ordinary() * std::exp2(rise * (2 * static_cast<double>(p) / k - 1));
      };
    };
    EXPECT_TRUE(is_within_bound(rows_of(k, slope(1)), columns_of(k, slope(-1))));
  }
}

// The other operand is zero there, so the large value adds nothing to |A| |B|.
TEST_P(ScaledFp16, OneHugeEntryThatMeetsAZero) {
  constexpr Index k = 640;
  for (const int exponent : {8, 10, 12, 16, 24, 40, 100}) {
    for (const bool in_every_line : {false, true}) {
      const Index where = below(k);
      const Draw huge = [&](Index line, Index p) {
        return std::ldexp(ordinary(), p == where && (in_every_line || line == 77) ? exponent : 0);
      };
      const Draw zero = [&](Index, Index p) { return p == where ? 0 : ordinary(); };
      EXPECT_TRUE(is_within_bound(rows_of(k, huge), columns_of(k, zero))) << exponent;
      EXPECT_TRUE(is_within_bound(rows_of(k, zero), columns_of(k, huge))) << exponent;
    }
  }
}

// The worst case of the analysis: outside the samples, each chunk of A has one large value, which
// meets a zero, and others that its scale rounds away, which meet B's largest.
TEST_P(ScaledFp16, PositiveTermsThatHideFromTheSamples) {
  const Index reals = is_complex() ? 2 : 1;
  for (const Index k : {256, 4096}) {
    for (const Plan& plan : plans({8, 8, k, 1})) {
      const auto is_sampled = [&](Index p) {
        const Index first = p / plan.slice_k * plan.slice_k;
        const Index length = std::min<Index>(plan.slice_k, k - first) * reals;
        const Index groups = 4 * detail::ceil_div(length, 4096);
        for (Index group = 0; group < groups; ++group) {
          if (group * (length / 16 - 1) / (groups - 1) == (p - first) * reals / 16) return true;
        }
        return false;
      };
      for (double large = 4; large < 1e6; large *= 4) {
        const Draw of_a = [&](Index, Index p) {
          return is_sampled(p) ? 1 : p % 16 == 0 ? large : large * 0x0.fp-39;
        };
        const Draw of_b = [&](Index, Index p) {
          return is_sampled(p) ? 1 : p % 16 == 0 ? 0 : 1000;
        };
        const Matrix a = rows_of(k, plan.transposed ? of_b : of_a, 8);
        const Matrix b = columns_of(k, plan.transposed ? of_a : of_b, 8);
        EXPECT_TRUE(is_within_bound(a, b, multiply_by(plan, 1, a, b, 0, Matrix(8, 8)))) << large;
        if (large == 4) {
          EXPECT_EQ(refused_tiles, 0) << "the attack misses the fast path";
        }
      }
    }
  }
}

TEST_P(ScaledFp16, Cancellation) {
  constexpr Index k = 384;
  Matrix a = rows_of(k, [&](Index, Index) { return ordinary(); });
  Matrix b = columns_of(k, [&](Index, Index) { return ordinary(); });
  a.fill([&](Index i, Index p) { return a(i, p % (k / 2)); });
  b.fill(
      [&](Index p, Index j) { return p < k / 2 || p == j + k / 2 ? b(p, j) : -b(p - k / 2, j); });
  EXPECT_TRUE(is_within_bound(a, b));
}

TEST_P(ScaledFp16, SparseBandedAndTriangularOperands) {
  const auto value = [&] { return ordinary() * std::exp2(uniform_in(-3, 3)); };
  for (const double density : {0.002, 0.05, 0.5, 0.7, 0.9})
    attack(256, [&](Index, Index) { return uniform_in(0, 1) < density ? value() : 0; });
  for (const Index width : {0, 5, 100})
    attack(256, [&](Index line, Index p) { return std::abs(line - p) <= width ? value() : 0; });
  attack(256, [&](Index line, Index p) { return p >= line ? value() : 0; });
  attack(256, [&](Index line, Index p) { return p <= line ? value() : 0; });
}

// Its samples are zero, and the value that it meets is far below the rest of its own line.
TEST_P(ScaledFp16, ALineWithOneValueAmongDenseOnes) {
  constexpr Index k = 640;
  for (const int exponent : {-149, -135, -115, -60, 0, 20}) {
    const Index where = below(k);
    const Draw lone = [&](Index line, Index p) {
      return line != 50 ? ordinary() : p == where ? std::ldexp(1.2345678, exponent) : 0;
    };
    const Draw dip = [&](Index, Index p) { return std::ldexp(ordinary(), p == where ? 50 : 85); };
    EXPECT_TRUE(is_within_bound(rows_of(k, lone), columns_of(k, dip))) << exponent;
    EXPECT_TRUE(is_within_bound(rows_of(k, dip), columns_of(k, lone))) << exponent;
  }
}

TEST_P(ScaledFp16, SubnormalsInfinitiesAndNansAmongOrdinaryValues) {
  for (const double special : {0x1.8p-140, double{INFINITY}, -double{INFINITY}, double{NAN}}) {
    for (const double share : {5e-5, 0.1}) {
      attack(256, [&](Index line, Index) {
        return uniform_in(0, 1) < share ? special : line == 9 ? 0 : ordinary();
      });
    }
  }
}

TEST_P(ScaledFp16, IntegersUpTo2048AreExact) {
  constexpr Index k = 256;
  const Draw large = [&](Index, Index) { return static_cast<double>(below(4097) - 2048); };
  const Draw small = [&](Index, Index) { return static_cast<double>(below(31) - 15); };
  EXPECT_TRUE(is_plain(1, rows_of(k, large), columns_of(k, small), 0, Matrix(m, n)));
  EXPECT_EQ(refused_tiles, 0);
  EXPECT_TRUE(is_plain(1, rows_of(k, small), columns_of(k, large), 0, Matrix(m, n)));
  EXPECT_EQ(refused_tiles, 0);
}

TEST_P(ScaledFp16, TheIdentityAndPermutationsChangeNoBitAtAnySize) {
  for (Index size = 1; size <= 600 && !HasFailure(); ++size) {
    if (!takes(size)) continue;
    const Matrix b = uniform(size, 9, -1, 1, scalar());
    const Matrix a = uniform(9, size, -1, 2, scalar());
    const Matrix one = identity(size);
    EXPECT_TRUE(same(multiply(one, b), b)) << size;
    EXPECT_TRUE(same(multiply(a, one), a)) << size;
    if (size % 25 != 0) continue;
    std::vector<Index> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random);
    const Matrix shuffle =
        Matrix(size, size).fill([&](Index i, Index j) { return order[i] == j ? 1 : 0; });
    EXPECT_TRUE(is_plain(1, shuffle, b, 0, Matrix(size, 9)));
    EXPECT_TRUE(is_plain(1, a, shuffle, 0, Matrix(9, size)));
  }
}

TEST_P(ScaledFp16, AllTilesTakeTheExactKernelIfHalfOfThemMust) {
  constexpr Index k = 256;
  const Index rows = is_complex() ? 512 : 1024;
  const Matrix b = columns_of(
      k, [&](Index, Index) { return ordinary(); }, 20);
  std::vector<int> refused;
  for (const Index sparse_rows : {rows / 8, rows / 2, rows}) {
    const Draw draw = [&](Index line, Index p) {
      return line < sparse_rows && p % 4 > 0 ? 0 : ordinary();
    };
    next_plan = 0;
    EXPECT_TRUE(is_within_bound(rows_of(k, draw, rows), b));
    refused.push_back(refused_tiles);
  }
  EXPECT_GT(refused[0], 0);
  EXPECT_EQ(refused, (std::vector{refused[0], 8 * refused[0], 8 * refused[0]}));
}

// A small workspace cuts B into panels along n, along k and along the batch. One matrix of the
// batch has a block that is refused early, and another one that is refused late.
TEST_P(ScaledFp16, EveryPlanInASmallWorkspaceLeavesOnlyRefusedTilesToTheExactKernel) {
  constexpr Index batch = 3;
  constexpr Index rows = 270;
  constexpr Index cols = 530;
  constexpr Index k = 704;
  const Draw integer = [&](Index, Index) { return static_cast<double>(below(9) - 4); };
  Matrix a = rows_of(k, integer, batch * rows);
  Matrix b = columns_of(batch * k, integer, cols);
  a(rows + 200, k - 1) = b(k + k - 1, 300) = NAN;
  a(2 * rows + 5, k - 40) = b(2 * k + k - 40, 529) = 65536;
  const Matrix c = small_integers(batch * rows, cols, Storage::rows, 3);
  Matrix expected = c;
  for (Index matrix = 0; matrix < batch; ++matrix) {
    const auto of = [matrix](const Matrix& all) {
      return Matrix(all.rows / batch, all.cols).fill([&](Index i, Index j) {
        return all(matrix * (all.rows / batch) + i, j);
      });
    };
    const Matrix one = plain_product(2, of(a), of(b), -1, of(c), scalar());
    for (Index at = 0; at < rows * cols; ++at)
      expected(matrix * rows + at / cols, at % cols) = one(at / cols, at % cols);
  }
  // Only the product of the two large values is beyond float's integers.
  for (const Index workspace : {Index{1} << 20, Index{5} << 20, Index{12} << 20}) {
    for (const Plan& plan : plans({rows, cols, k, batch}, workspace)) {
      ASSERT_LE(plan.workspace_bytes, workspace);
      EXPECT_TRUE(near(multiply_by(plan, 2, a, b, -1, c, batch), expected, 1e-6));
      EXPECT_GT(refused_tiles, 0);
      EXPECT_LT(refused_tiles, is_complex() ? 50 : 30);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ScaledFp16, testing::ValuesIn(all_routes([](const Route& route) {
                           return route.kernel.find("scaled_fp16/") == 0;
                         })),
                         route_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(ScaledFp16);

}  // namespace
}  // namespace oblong::test
