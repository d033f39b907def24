// The public calls on products that are large enough for the FP16 kernels.
#include <oblong/oblong.hpp>

#include "support/views.hpp"

namespace oblong::test {
namespace {

class LargeFloat : public testing::Test {
 protected:
  static constexpr Index side = 1536;

  void SetUp() override {
    if (detail::is_host<Device>) GTEST_SKIP() << "the FP16 kernels run on a GPU";
    a = uniform(side, side, -1, 1);
    A = to_view(a);
    C = to_view(Matrix(side, side));
    if (!is_scaled({})) GTEST_SKIP() << "this GPU, this Kokkos or this build has no FP16 kernels";
  }

  [[nodiscard]] bool is_scaled(const Options& options) const {
    return explain("N", "T", A, A, C, options).reason.find("FP16") != std::string::npos;
  }

  /// Of A A', against a plain loop on some of its rows.
  [[nodiscard]] double error() const {
    const Matrix c = to_matrix(C);
    const auto some_rows = [](const Matrix& x) {
      return Matrix(16, side).fill([&](Index i, Index j) { return x(101 * i, j); });
    };
    const Matrix b = Matrix(side, side).fill([&](Index i, Index j) { return a(j, i); });
    return relative_error(some_rows(c), plain_product(1, some_rows(a), b, 0, Matrix(16, side)));
  }

  static Options exact() {
    Options options;
    options.exact_inputs = true;
    return options;
  }

  Matrix a{0, 0};
  Kokkos::View<float**, Kokkos::LayoutRight> A, C;
};

// x needs all 24 bits, of which two pieces keep 23. Every partial sum is exact in three BF16 parts.
TEST_F(LargeFloat, ExactInputsKeepsTheLastBit) {
  EXPECT_FALSE(is_scaled(exact()));
  constexpr float x = 1 + 0x1p-11F - 0x1p-23F;
  Kokkos::deep_copy(A, 1);
  const auto B = to_view(Matrix(side, side).fill([](Index, Index p) {
    return p == 0 ? x : p == 1 ? -1 : p % 2 == 0 ? 0.5F : -0.5F;
  }));
  gemm("N", "T", 1, A, B, 0, C, exact());
  EXPECT_TRUE(same(to_matrix(C), Matrix(side, side, Storage::rows, x - 1)));
  gemm("N", "T", 1, A, B, 0, C);
  EXPECT_FALSE(same(to_matrix(C), Matrix(side, side, Storage::rows, x - 1)));
}

TEST_F(LargeFloat, AGramMatrixMirrorsBitForBit) {
  gram("N", 1, A, 0, C);
  EXPECT_LT(error(), 2.5e-7);
  const Matrix c = to_matrix(C);
  EXPECT_TRUE(same(c, Matrix(side, side).fill([&](Index i, Index j) { return c(j, i); })));
}

TEST_F(LargeFloat, AnyWorkspaceThatServesTheExactKernelsIsEnough) {
  constexpr std::size_t sums = side * side * sizeof(float);
  const Kokkos::View<char*> memory("workspace", max_workspace_bytes);
  Options options;
  options.workspace = memory.data();
  for (const std::size_t bytes : {std::size_t{0}, std::size_t{1} << 16, std::size_t{3} << 20}) {
    for (const bool is_gram : {false, true}) {
      options.workspace_bytes = bytes + (is_gram ? sums : 0);
      Kokkos::deep_copy(C, 0);
      Kokkos::deep_copy(memory, 7);
      is_gram ? gram("N", 1, A, 0, C, options) : gemm("N", "T", 1, A, A, 0, C, options);
      EXPECT_LT(error(), 2.5e-7) << bytes;
      const auto after = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), memory);
      EXPECT_TRUE(std::all_of(after.data() + options.workspace_bytes, after.data() + after.size(),
                              [](char byte) { return byte == 7; }));
    }
  }
}

// A memory pool that gives nothing ends in the same refusal.
TEST_F(LargeFloat, WithoutUsableWorkspaceItRunsAsWithExactInputs) {
  const auto wide = to_view(Matrix(side, Index{11} * 128));
  const auto B = Kokkos::subview(A, std::pair(0, 11 * 128), Kokkos::ALL);
  ASSERT_EQ(explain("N", "T", A, B, wide, exact()).workspace_bytes, 0U);
  ASSERT_GT(explain("N", "T", A, B, wide).workspace_bytes, 0U);
  gemm("N", "T", 1, A, B, 0, wide, exact());
  const Matrix expected = to_matrix(wide);
  Kokkos::deep_copy(wide, 0);
  Options unusable;
  unusable.workspace_bytes = max_workspace_bytes;
  gemm("N", "T", 1, A, B, 0, wide, unusable);
  EXPECT_TRUE(same(to_matrix(wide), expected));
}

}  // namespace
}  // namespace oblong::test
