// The public calls on a product that a budget makes faster.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <oblong/oblong.hpp>

namespace oblong::test {
namespace {

using Doubles = Kokkos::View<double**, Kokkos::LayoutLeft>;

Options with_budget(std::size_t bytes) {
  Options options;
  options.workspace_budget = bytes;
  return options;
}

class LargeDouble : public testing::Test {
 protected:
  static constexpr std::size_t side = 4096;

  void SetUp() override {
    gain = explain("N", "T", A, A, C, none);
    if (gain.useful_budget_bytes == 0) GTEST_SKIP() << "a budget buys nothing on this device";
    Kokkos::deep_copy(A, 3);
  }

  void expect_product(const Doubles& output, const Options& options) const {
    Kokkos::deep_copy(output, 0);
    gemm("N", "T", 1, A, A, 0, output, options);
    const auto c = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), output);
    EXPECT_EQ(std::count(c.data(), c.data() + c.size(), 9.0 * side), side * side);
  }

  const Doubles A{Kokkos::view_alloc(Kokkos::WithoutInitializing, "A"), side, side};
  const Doubles C{Kokkos::view_alloc(Kokkos::WithoutInitializing, "C"), side, side};
  const Options none = with_budget(max_workspace_bytes);
  Explanation gain;
};

TEST_F(LargeDouble, TheBudgetThatExplainNamesBuysAllThereIs) {
  EXPECT_LE(gain.workspace_bytes, max_workspace_bytes);
  EXPECT_GT(gain.budget_speedup, 1);
  for (const std::size_t bytes : {static_cast<std::size_t>(gain.useful_budget_bytes), SIZE_MAX}) {
    const Explanation plan = explain("N", "T", A, A, C, with_budget(bytes));
    EXPECT_EQ(plan.workspace_bytes, gain.useful_budget_bytes);
    EXPECT_EQ(plan.useful_budget_bytes, 0);
    expect_product(C, with_budget(bytes));
  }
}

TEST_F(LargeDouble, AWorkspaceThatRunsIntoAnOperandServesUpToTheUsualSize) {
  const Kokkos::View<double*> memory("workspace", max_workspace_bytes / sizeof(double) + C.size());
  Options options;
  options.workspace = memory.data();
  options.workspace_bytes = gain.useful_budget_bytes;
  expect_product(Doubles(memory.data() + max_workspace_bytes / sizeof(double), side, side),
                 options);
}

}  // namespace
}  // namespace oblong::test
