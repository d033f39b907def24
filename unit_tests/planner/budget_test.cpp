// Where a call's budget comes from, and what explain says of a larger one.
#include "plan/budget.hpp"

#include <cstdint>
#include <sstream>

#include "plan/describe.hpp"
#include "support/throws.hpp"

namespace oblong::detail {
namespace {

constexpr Index mebibyte = Index{1} << 20;
constexpr Index gibibyte = Index{1} << 30;

TEST(Budget, SizesAreBinaryMultiplesInAnySpelling) {
  using Case = std::pair<const char*, std::size_t>;
  for (const auto& [text, bytes] : {Case{"4G", 4 * gibibyte},
                                    {"4g", 4 * gibibyte},
                                    {"4GiB", 4 * gibibyte},
                                    {"4Gi", 4 * gibibyte},
                                    {"4 GB", 4 * gibibyte},
                                    {" \t4gb\r\n", 4 * gibibyte},
                                    {"512M", 512 * mebibyte},
                                    {"3k", 3072},
                                    {"2T", 2048 * gibibyte},
                                    {"1.5G", 1536 * mebibyte},
                                    {"1,5G", 1536 * mebibyte},
                                    {"1.125G", 1152 * mebibyte},
                                    {".25G", 256 * mebibyte},
                                    {"0.1K", 102},
                                    {"1.99999999999999999999999K", 2047},
                                    {"5000000001", 5000000001},
                                    {"010 B", 10},
                                    {"0", 0},
                                    {"16777215T", SIZE_MAX << 40},
                                    {"18446744073709551615", SIZE_MAX}}) {
    EXPECT_EQ(parse_byte_size(text), bytes) << text;
    EXPECT_EQ(parse_budget_variable(text), bytes) << text;
  }
}

TEST(Budget, ABlankVariableIsUnset) {
  for (const char* value : {static_cast<const char*>(nullptr), "", "  "})
    EXPECT_EQ(parse_budget_variable(value), 0U);
}

TEST(Budget, ABadVariableIsNamedWithItsValue) {
  for (const std::string value : {"-1",
                                  "-4G",
                                  "lots",
                                  "G",
                                  "4X",
                                  "4GG",
                                  "4iB",
                                  "4 G B",
                                  "4 4G",
                                  "4.G",
                                  ".",
                                  "1.2.3G",
                                  "nan",
                                  "inf",
                                  "1e9",
                                  "0x10",
                                  "1,500M",
                                  "4,000",
                                  "4.000",
                                  "1,000,000",
                                  "16777216T",
                                  "18446744073709551616",
                                  "99999999999999999999999G"}) {
    EXPECT_TRUE(test::throws<Error>(
        [&] { parse_budget_variable(value.c_str()); },
        {"OBLONG_WORKSPACE_BUDGET is \"" + value + "\", but must be a size such as 4G"}))
        << value;
  }
}

Options with_budget(std::size_t bytes) {
  Options options;
  options.workspace_budget = bytes;
  return options;
}

TEST(Budget, CountsOnlyAboveTheUsualWorkspaceAndIsClamped) {
  EXPECT_EQ(budget_of(with_budget(1)), 0);
  EXPECT_EQ(budget_of(with_budget(max_workspace_bytes)), 0);
  EXPECT_EQ(budget_of(with_budget(max_workspace_bytes + 1)), most_workspace_bytes + 1);
  EXPECT_EQ(budget_of(with_budget(SIZE_MAX)), unlimited_budget);
}

TEST(Budget, ACallersWorkspaceTakesItsPlace) {
  Options options = with_budget(4 * gibibyte);
  options.workspace = &options;
  for (const Index bytes : {Index{0}, most_workspace_bytes, gibibyte, 8 * gibibyte}) {
    options.workspace_bytes = bytes;
    EXPECT_EQ(budget_of(options), bytes > most_workspace_bytes ? bytes : 0);
  }
}

class BudgetGain : public testing::Test {
 protected:
  /// If no limit would buy a plan of that workspace and speed-up.
  [[nodiscard]] Explanation explained(Index budget, Index workspace, double speedup) const {
    Plan unlimited = plan;
    unlimited.workspace_bytes = workspace;
    unlimited.nanoseconds /= speedup;
    Explanation explanation = describe(request.shape, plan, h100);
    describe_budget_gain(plan, budget, unlimited, explanation);
    return explanation;
  }

  static std::string printed(const Explanation& explanation) {
    std::ostringstream text;
    text << explanation;
    return text.str();
  }

  const Device h100{"H100", capability::hopper, 132};
  const Request request{{4096, 4096, 4096, 1}, ScalarKind::float64};
  const Plan plan = make_plan(request, h100).value();
  const std::string without_gain = printed(describe(request.shape, plan, h100));
};

TEST_F(BudgetGain, IsReportedInOneMoreLine) {
  for (const Index budget : {Index{0}, 720 * mebibyte}) {
    const Explanation explanation = explained(budget, 720 * mebibyte + 1, 1.25);
    EXPECT_EQ(explanation.useful_budget_bytes, 720 * mebibyte + 1);
    EXPECT_DOUBLE_EQ(explanation.budget_speedup, 1.25);
    EXPECT_EQ(
        printed(explanation),
        without_gain + "  more:  a workspace budget of 721 MiB would make it about 25% faster\n");
  }
}

TEST_F(BudgetGain, IsNoneIfThePlanFitsAlreadyOrIsNoFaster) {
  for (const Explanation& explanation :
       {explained(0, most_workspace_bytes, 2), explained(gibibyte, gibibyte, 2),
        explained(0, gibibyte, 1)}) {
    EXPECT_EQ(explanation.useful_budget_bytes, 0);
    EXPECT_EQ(explanation.budget_speedup, 1);
    EXPECT_EQ(printed(explanation), without_gain);
  }
  EXPECT_EQ(without_gain.find("more:"), std::string::npos);
}

}  // namespace
}  // namespace oblong::detail
