// Batched and mode products on random extents and strides, against plain loops on integers.
#include "support/tensor.hpp"

#include <cmath>
#include <oblong/error.hpp>

#include "support/throws.hpp"

namespace oblong::test {
namespace {

class Tensors : public testing::TestWithParam<ScalarKind> {
 protected:
  static bool is_complex() { return is_complex_kind(GetParam()); }
  Index below(Index end) { return static_cast<Index>(random_() % end); }
  Index extent(int most_bits) {
    return below(40) == 0 ? 0 : 1 + below(Index{2} << below(most_bits));
  }
  Tensor tensor(const Indices& extents) { return random_tensor(extents, random_, is_complex()); }
  Tensor output(const Indices& extents, Value beta) {
    return beta == 0.0 ? tensor(extents).fill(NAN) : tensor(extents);
  }
  static Tensor integers(const Indices& extents, const Indices& order, unsigned seed,
                         const Indices& gaps = {}) {
    return Tensor(extents, order, gaps).fill_with_integers(seed, is_complex());
  }
  Value factor() {
    const Value value = std::array<Value, 6>{{0, 1, 1, -1, {0.5, 2}, {-2, 1}}}.at(below(6));
    return is_complex() ? value : value.real();
  }
  char mode() { return "NNTCnntc"[below(8)]; }

  Setting any_setting() {
    Setting setting{GetParam(), below(8) == 0};
    setting.options.tensor_cores = below(5) > 0;
    setting.options.batch_index = below(2) == 0 ? BatchIndex::first : BatchIndex::last;
    return setting;
  }

  // Of some thousand elements at most.
  Indices any_extents() {
    Indices extents(1 + below(8));
    for (Index& each : extents)
      each = extent(std::max(1, 12 / static_cast<int>(extents.size()) - 1));
    return extents;
  }

 private:
  std::mt19937 random_{static_cast<unsigned>(GetParam())};
};

TEST_P(Tensors, EveryBatchIsExactAndWritesOnlyC) {
  for (int trial = 0; trial < 200 && !HasFailure(); ++trial) {
    const bool many = trial % 2 == 0;
    const Index batch = extent(many ? 10 : 3);
    const Index m = extent(many ? 4 : 7);
    const Index n = extent(many ? 4 : 7);
    const Index k = extent(many ? 4 : 9);
    const std::string modes{mode(), mode()};
    const auto input = [&](char letter, Index rows, Index cols) {
      if (std::toupper(letter) != 'N') std::swap(rows, cols);
      return tensor({below(4) == 0 ? 1 : batch, rows, cols});
    };
    const Tensor a = input(modes[0], m, k);
    const Tensor b = input(modes[1], k, n);
    const Value alpha = factor();
    const Value beta = factor();
    const Tensor c = output({batch, m, n}, beta);
    EXPECT_TRUE(same(call_batched(any_setting(), modes, alpha, a, b, beta, c).memory,
                     plain_batch(modes, alpha, a, b, beta, c).memory))
        << "trial " << trial << ": " << batch << " of " << m << " x " << n << " x " << k;
  }
}

TEST_P(Tensors, EveryModeProductIsExactAndWritesOnlyY) {
  for (int trial = 0; trial < 200 && !HasFailure(); ++trial) {
    Indices extents = any_extents();
    const auto index = static_cast<int>(below(static_cast<Index>(extents.size())));
    const Index i = extents[index] = extent(6);
    const Tensor x = tensor(extents);
    const Index j = extents[index] = extent(6);
    const char letter = mode();
    const Tensor u = std::toupper(letter) == 'N' ? tensor({j, i}) : tensor({i, j});
    const Value alpha = factor();
    const Value beta = factor();
    const Tensor y = output(extents, beta);
    EXPECT_TRUE(same(call_mode_product(any_setting(), index, letter, alpha, x, u, beta, y).memory,
                     plain_mode_product(index, letter, alpha, x, u, beta, y).memory))
        << "trial " << trial;
  }
}

TEST_P(Tensors, EveryModeGramIsExactAndWritesOnlyG) {
  for (int trial = 0; trial < 150 && !HasFailure(); ++trial) {
    Indices extents = any_extents();
    const auto index = static_cast<int>(below(static_cast<Index>(extents.size())));
    const Index side = extents[index] = extent(7);
    const Tensor x = tensor(extents);
    const Value alpha = factor();
    const Value beta = factor();
    const Tensor g = output({side, side}, beta);
    EXPECT_TRUE(same(call_mode_gram(any_setting(), index, alpha, x, beta, g).memory,
                     plain_mode_gram(index, alpha, x, beta, g).memory))
        << "trial " << trial;
  }
}

// Runs that are far shorter than a panel, about as long and longer, in one tile and in several.
TEST_P(Tensors, ModeGramTakesRunsOfAnyLength) {
  for (const Indices& extents : {Indices{3, 5, 1501},
                                 {64, 64, 9},
                                 {70, 33, 11},
                                 {2999, 2, 3},
                                 {301, 20, 4},
                                 {17, 131, 5},
                                 {61, 59, 300},
                                 {60, 45, 400},
                                 {1, 52, 30001}}) {
    // The last three are slow, and are for a kernel that only double has.
    if (extents[0] * extents[1] * extents[2] > 1000000 && GetParam() != ScalarKind::float64)
      continue;
    const Tensor x = integers(extents, {0, 1, 2}, 1);
    const Tensor g = integers({extents[1], extents[1]}, {0, 1}, 2);
    const Tensor expected = plain_mode_gram(1, 2, x, -3, g);
    for (const bool tensor_cores : {true, false}) {
      Setting setting{GetParam()};
      setting.options.tensor_cores = tensor_cores;
      EXPECT_TRUE(same(call_mode_gram(setting, 1, 2, x, -3, g).memory, expected.memory))
          << extents[0];
    }
  }
}

TEST_P(Tensors, ModeGramMirrorsBitForBit) {
  for (const Indices& gaps : {Indices{}, {0, 1, 1, 1}}) {
    Tensor x({19, 40, 7, 5}, {0, 1, 2, 3}, gaps);
    const Matrix values = uniform(1, x.memory.cols, -1, 1, GetParam());
    x.for_each([&](const Indices& at) { x(at) = values(0, x.cell_of(at) - x.memory.first); });
    const Tensor g = call_mode_gram({GetParam()}, 1, 0.3, x, 0, Tensor({40, 40}, {0, 1}).fill(NAN));
    g.for_each([&](const Indices& at) { ASSERT_EQ(g(at), std::conj(g({at[1], at[0]}))); });
    EXPECT_NE(g({0, 39}), 0.0);
  }
}

TEST_P(Tensors, AMillionPositiveTermsInShortRunsAreWithin2e5) {
  const Value value = static_cast<float>(0.1);
  const Tensor x = Tensor({10, 1, 100000}, {0, 1, 2}, {0, 0, 1}).fill(value);
  const Tensor g = call_mode_gram({GetParam()}, 1, 1, x, 0, Tensor({1, 1}, {0, 1}));
  EXPECT_NEAR(g({0, 0}).real() / std::norm(value), 1e6, 20);
}

TEST_P(Tensors, ASpecialValueStaysInItsMatrix) {
  for (const Indices& order : {Indices{0, 1, 2}, {2, 1, 0}}) {
    Tensor a = Tensor({300, 5, 3}, order).fill(1);
    a({7, 4, 2}) = INFINITY;
    const Tensor c = call_batched({GetParam()}, "NT", 1, a, Tensor({300, 6, 3}, order).fill(1), 0,
                                  Tensor({300, 5, 6}, order));
    c.for_each([&](const Indices& at) {
      ASSERT_EQ(c(at).real(), at[0] == 7 && at[1] == 4 ? INFINITY : 3);
    });
  }
}

TEST_P(Tensors, ZeroAlphaReadsNoInput) {
  const Tensor nan = Tensor({3, 3, 3, 3}, {0, 1, 2, 3}, {1, 1, 1, 1}).fill(NAN);
  Tensor y = nan;
  const Tensor u = Tensor({3, 3}, {0, 1}).fill(3);
  const Tensor product = call_mode_product({GetParam()}, 2, 'N', 0, nan, u, 2, y.fill(3));
  EXPECT_TRUE(same(product.memory, y.fill(6).memory));
  EXPECT_TRUE(same(call_mode_gram({GetParam()}, 2, 0, nan, 2, u).memory, Tensor(u).fill(6).memory));
}

std::string scalar_name(const testing::TestParamInfo<ScalarKind>& info) {
  return info.param == ScalarKind::other ? "mixed" : name_of(info.param);
}

INSTANTIATE_TEST_SUITE_P(, Tensors,
                         testing::Values(ScalarKind::float32, ScalarKind::float64,
                                         ScalarKind::complex32, ScalarKind::complex64,
                                         ScalarKind::other),
                         scalar_name);

using SmallBatches = Tensors;

// Whole matrices and chunks of k, one block and several, and a last team that is not full.
TEST_P(SmallBatches, EveryPlanInEveryOrder) {
  std::size_t plans = 0;
  for (const Indices& size : {Indices{601, 3, 2, 3},
                              {132, 8, 8, 8},
                              {53, 5, 25, 5},
                              {36, 33, 18, 31},
                              {19, 9, 10, 150}}) {
    const Index batch = size[0];
    for (const Indices& order : {Indices{0, 1, 2}, {1, 2, 0}, {2, 1, 0}}) {
      const Indices gaps{0, below(2) * below(3), below(2) * below(3)};
      const Tensor a = integers({below(4) == 0 ? 1 : batch, size[1], size[3]}, order, 1, gaps);
      const Tensor b = integers({batch, size[3], size[2]}, order, 2);
      const Tensor c = integers({batch, size[1], size[2]}, order, 3, gaps);
      const Tensor expected = plain_batch("NN", 2, a, b, -3, c);
      for (const Tensor& result : run_small_batch_plans({GetParam()}, 2, a, b, -3, c)) {
        EXPECT_TRUE(same(result.memory, expected.memory))
            << "batch " << batch << ", order " << order[0];
        ++plans;
      }
    }
  }
  if (plans == 0 && GetParam() != ScalarKind::float32)
    GTEST_SKIP() << "this build has no kernels for the scalar";
  EXPECT_GE(plans, 12U);
}

INSTANTIATE_TEST_SUITE_P(, SmallBatches, testing::ValuesIn(all_scalars), scalar_name);

Tensor zeros(const Indices& extents) {
  Indices order;
  while (order.size() < extents.size()) order.push_back(static_cast<Index>(order.size()));
  return {extents, order};
}

TEST(TensorErrors, OfABatch) {
  const auto refused = [](const Tensor& a, const Tensor& c,
                          std::initializer_list<std::string> parts) {
    return throws<Error>(
        [&] {
          call_batched({ScalarKind::float32}, "NN", 1, a, zeros({1, 3, 2}), 0, c);
        },
        parts);
  };
  EXPECT_TRUE(refused(
      zeros({5, 4, 3}), zeros({6, 4, 2}),
      {"oblong::batched_gemm", "A has 5 matrices but C has 6", "is 5 x 4 x 3", "is 3 x 2,"}));
  EXPECT_TRUE(
      refused(zeros({0, 4, 7}), zeros({0, 4, 2}), {"op(A) has 7 columns but op(B) has 3 rows"}));
  Tensor folded = zeros({6, 4, 2});
  folded.strides = {4, 1, 20};
  EXPECT_TRUE(refused(zeros({6, 4, 3}), folded, {"itself, by strides 4, 1 and 20"}));
}

TEST(TensorErrors, OfAMode) {
  const Setting floats{ScalarKind::float32};
  const Tensor x = zeros({2, 3, 4});
  const auto refused = [&](int mode, char letter, const Tensor& y, const std::string& cause) {
    return throws<Error>(
        [&] {
          call_mode_product(floats, mode, letter, 1, x, zeros({5, 3}), 0, y);
        },
        {"oblong::mode_product", cause});
  };
  EXPECT_TRUE(refused(8, 'N', x, "the mode is 8 but X has rank 8"));
  EXPECT_TRUE(refused(-1, 'N', x, "the mode is -1"));
  EXPECT_TRUE(refused(1, 'H', x, "the mode of U is 'H'"));
  EXPECT_TRUE(refused(1, 'T', x, "X has extent 3 at index 1 but op(U) has 5 columns"));
  EXPECT_TRUE(refused(1, 'N', x, "Y has extent 3 at index 1 but op(U) has 5 rows"));
  EXPECT_TRUE(refused(1, 'N', zeros({2, 5, 6}), "Y has extent 6 at index 2 but X has 4"));
  EXPECT_TRUE(throws<Error>(
      [&] {
        call_mode_gram(floats, 2, 1, x, 0, zeros({4, 3}));
      },
      {"oblong::mode_gram", "the product is 4 x 4 but G is 4 x 3"}));
}

}  // namespace
}  // namespace oblong::test
