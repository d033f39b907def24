// What is made of results: the table, the summary, the comparison and the report.
#include "charts.hpp"
#include "comparison.hpp"
#include "over_ranks.hpp"
#include "report.hpp"
#include "summary.hpp"
#include "support/folder.hpp"
#include "table.hpp"

namespace oblong::bench {
namespace {

using test::holds;

TEST(Summary, GivesTheMeanTheTotalOfCountedCallsAndTheTenWorst) {
  std::vector<Result> results(21);
  for (int i = 0; i < 20; ++i) {
    results[i].shape.name = "row" + std::to_string(i) + "_";
    results[i].shape.calls = i < 10 ? 3 : 1;
    results[i].oblong.seconds = 1e-3;
    results[i].cublas = Figures{i < 10 ? 8e-3 : 0.5e-3};
  }
  std::ostringstream text;
  print_summary(text, results);
  for (const char* part :
       {"20 rows against cuBLAS: 2.00x", "40 counted calls take 40 ms with oblong and 245 ms",
        "0.50x  row10_", "row19_"}) {
    EXPECT_TRUE(holds(text.str(), part));
  }
  EXPECT_FALSE(holds(text.str(), "row9_"));
}

TEST(Table, MarksWrongResults) {
  Machine machine;
  machine.bytes_per_second = machine.operations_per_second = 1e9;
  Result result;
  result.shape = {"row", "", "float", "right", "NN", 100, 100, 100};
  result.oblong = {4e-3, 1, true};
  result.kokkos_kernels = Figures{1e-2, 1, true};
  std::ostringstream text;
  Table(text, machine, {result.shape}).add(result);
  for (const char* part : {"2.50x", "50%", "OBLONG IS WRONG", "KK is wrong"}) {
    EXPECT_TRUE(holds(text.str(), part));
  }
}

Result timed(const std::string& name, std::int64_t side, double seconds, double noise = 0) {
  Result result;
  result.shape = {name, "", "float", "right", "NN", side, side, side};
  result.oblong = {seconds, 1e-7, false, noise};
  return result;
}

Run run_of(std::vector<Result> results) {
  Run run{{}, std::move(results)};
  run.machine.device = "a GPU";
  run.machine.back_end = "Cuda";
  run.machine.bytes_per_second = 1e12;
  run.machine.operations_per_second = 1e13;
  return run;
}

TEST(OverRanks, GivesTheSpreadAndTheWorstOfEachCheck) {
  const Spread spread = spread_of({2, 8, 1, 4}, {"a", "b", "c", "d", "idle"});
  EXPECT_EQ((std::vector{spread.least, spread.median, spread.most}),
            (std::vector<double>{1, 3, 8}));
  EXPECT_EQ(spread.slowest_rank, 1);
  EXPECT_EQ(spread.slowest_host, "b");
  const Figures all = overall({{3, 1e-7, false}, {1, 0.5, true}, {9, 1e-8, false}});
  EXPECT_TRUE(all.seconds == 3 && all.error == 0.5 && all.wrong);
}

TEST(OverRanks, EachHostsRanksTakeItsGpusInTurn) {
  const std::vector<std::string> hosts{"a", "b", "a", "b", "a"};
  for (const auto& [rank, gpu] : {std::pair(0, 0), {1, 0}, {2, 1}, {3, 1}, {4, 0}})
    EXPECT_EQ(gpu_of(rank, hosts, 2), gpu) << rank;
}

TEST(Summary, NamesTheSlowestHostAndTheEfficiencyOfScaling) {
  std::vector<Result> results(6, timed("dots", 8, 1e-3));
  for (Result& result : results) result.spread = {1e-3, 1e-3, 1.01e-3, 1, "noisy"};
  results[0].shape.ranks = 1;
  results[0].spread = {1e-3, 1e-3, 1e-3, 0, "first"};
  results[1].shape.ranks = 4;
  results[1].oblong.seconds = 1.25e-3;
  results[1].spread = results[2].spread = {1e-3, 1e-3, 1.2e-3, 3, "tired"};
  std::ostringstream text;
  print_summary(text, results);
  EXPECT_TRUE(holds(text.str(), "4      1.25      50.0         80%  dots"));
  EXPECT_TRUE(holds(text.str(), "Slowest host: tired, in 2 of 5 rows, by up to 20%"));
}

TEST(Comparison, ARegressionExceedsTheToleranceAndBothRunsNoise) {
  const bench::Run old =
      run_of({timed("calm", 1, 1e-3), timed("noisy", 2, 1e-3, 0.2), timed("short", 3, 4e-6)});
  const Comparison comparison("old.csv", old, {});
  EXPECT_FALSE(comparison.is_regression(timed("calm", 1, 1.09e-3)));
  EXPECT_TRUE(comparison.is_regression(timed("renamed", 1, 1.11e-3)));
  EXPECT_FALSE(comparison.is_regression(timed("noisy", 2, 1.29e-3, 0.1)));
  EXPECT_TRUE(comparison.is_regression(timed("noisy", 2, 1.31e-3, 0.1)));
  EXPECT_FALSE(comparison.is_regression(timed("short", 3, 5e-6)));
  EXPECT_TRUE(Comparison("old.csv", old, 0.02).is_regression(timed("calm", 1, 1.03e-3)));

  Result skipped = timed("short", 3, 0);
  skipped.skipped = "no memory";
  bench::Run now =
      run_of({timed("calm", 1, 1.5e-3), timed("noisy", 2, 1e-4), skipped, timed("calm", 4, 9)});
  now.machine.device = "another GPU";
  std::ostringstream text;
  comparison.print(text, now);
  for (const char* part :
       {"2 regressions in 3 rows, and 1 faster", "1 ms, now 1.5 ms (+50%, noise 10%)",
        "now skipped: no memory", "no time for 1 row", "this run of another GPU"})
    EXPECT_TRUE(holds(text.str(), part));
}

TEST(Report, HoldsEverythingLoadsNothingAndKeepsNamesAsText) {
  const std::string name = "<script src='x'>&\"";
  bench::Run run = run_of({timed(name, 100, 1e-3), timed("bad", 200, 1e-3), timed("big", 300, 0)});
  run.machine.device = run.machine.cublas_version = run.results[2].skipped = name;
  run.results[0].cublas = run.results[1].cublas = Figures{2.5e-3};
  run.results[1].oblong.wrong = true;
  const std::string page = as_html(run, "Against " + name);
  for (const char* part :
       {"&#60;script src=&#39;x&#39;&#62;&#38;&#34;", "Machine and versions", "<table",
        "Over cuBLAS", "Operations per byte", "OBLONG IS WRONG", ">oblong is wrong<", "1 of 2"})
    EXPECT_TRUE(holds(page, part));
  for (const char* part : {"<script", "<link", "<img", "href", "url(", "nan\"", "inf\""})
    EXPECT_FALSE(holds(page, part)) << part;
  EXPECT_TRUE(holds(as_html(run_of({run.results[2]}), ""), "No peer ran."));
}

TEST(Report, BarsGrowFromOneWithTheLogarithmOfTheSpeedup) {
  bench::Run run = run_of({timed("a", 1, 1), timed("b", 2, 1), timed("c", 3, 1)});
  run.results[0].cublas = Figures{2};
  run.results[1].cublas = Figures{4};
  run.results[2].cublas = Figures{0.5};
  const std::string chart = speedup_chart(run);
  std::vector<std::pair<double, double>> bars;
  for (std::size_t at = chart.find("<rect x=\"", chart.find("</rect>")); at != std::string::npos;
       at = chart.find("<rect x=\"", at + 1)) {
    bars.emplace_back(std::stod(chart.substr(at + 9)),
                      std::stod(chart.substr(chart.find("width", at) + 7)));
  }
  ASSERT_EQ(bars.size(), 3U);
  EXPECT_EQ(bars[0].first, bars[1].first);
  EXPECT_NEAR(bars[1].second, 2 * bars[0].second, 0.2);
  EXPECT_NEAR(bars[2].first + bars[0].second, bars[0].first, 0.2);
}

}  // namespace
}  // namespace oblong::bench
