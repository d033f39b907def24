// What is made of results: the table, the summary, the comparison and the report.
#include <chrono>

#include "io/result_file.hpp"
#include "measure/limit.hpp"
#include "measure/over_ranks.hpp"
#include "report/charts.hpp"
#include "report/comparison.hpp"
#include "report/report.hpp"
#include "report/summary.hpp"
#include "report/table.hpp"
#include "support/folder.hpp"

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

std::string table_of(const Run& run) {
  std::ostringstream text;
  Table table(text, run.machine, shapes_of(run), conditions_of(run.results));
  for (const Result& result : run.results) table.add(result);
  return text.str();
}

TEST(Table, ShowsBetaAndCalls) {
  bench::Run run = run_of({timed("größe", 9, 1e-3), timed("other", 9, 0)});
  run.results[0].shape.beta = 0.5;
  run.results[0].shape.calls = 1234567;
  run.results[1].skipped = "why";
  for (const char* part : {"beta    calls", "größe  9x9x9 NN right float   0.5  1234567",
                           "other  9x9x9 NN right float     0        -  skipped: why"})
    EXPECT_TRUE(holds(table_of(run), part));
  for (const char* part : {">beta<", ">calls<", ">0.5<", ">1234567<"})
    EXPECT_TRUE(holds(as_html(run, ""), part));
}

Result block_row(const std::string& call, const std::string& name = "", double speedup = 1) {
  Result result = timed(name, 1, 1e-3);
  result.shape = {name, "tall", "double", "left", "NN", 1000000, 4, 10};
  result.shape.call = call;
  result.cublas = Figures{speedup * 1e-3};
  return result;
}

TEST(Summary, GivesTheMeanAndTheLeastOfEachBlockCallInEachSuite) {
  std::vector<Result> rows{block_row("orthonormalize", "a", 8), block_row("update_only", "b", 3),
                           block_row("orthonormalize", "c", 2),
                           block_row("orthonormalize", "d", 0.5)};
  rows.back().shape.suite = "short";
  std::ostringstream text;
  print_summary(text, rows);
  for (const char* part : {"orthonormalize in tall, 2 rows: mean 4.00x, least 2.00x (c)",
                           "orthonormalize in short, 1 row: mean 0.50x, least 0.50x (d)",
                           "update_only in tall, 1 row: mean 3.00x"})
    EXPECT_TRUE(holds(text.str(), part));
}

TEST(Table, SaysWhyAPeerDidNotRunAlsoFromAFile) {
  bench::Run run = run_of({block_row("orthonormalize")});
  run.machine.double_operations_per_second = 1e13;
  run.results[0].excuses["kokkos_kernels"] = "has no such call";
  const bench::Run saved = parse_results("saved", as_csv(run));
  EXPECT_FALSE(saved.results.at(0).kokkos_kernels);
  EXPECT_TRUE(holds(table_of(saved), "Kokkos Kernels has no such call"));
}

TEST(Limit, OfABlockCallCountsTheColumnsThatItsPassesMove) {
  const Shape fused = block_row("update_and_project").shape;
  const Shape update = block_row("update_only").shape;
  const Shape three_passes = block_row("orthonormalize").shape;
  Machine machine;
  machine.double_operations_per_second = 1e12;
  machine.bytes_per_second = 8e6;  // a column a second
  EXPECT_DOUBLE_EQ(limit_seconds(fused, machine), 10 + 2 * 4);
  EXPECT_DOUBLE_EQ(limit_seconds(update, machine), 10 + 2 * 4);
  EXPECT_DOUBLE_EQ(limit_seconds(three_passes, machine), 3 * 10 + 5 * 4);
  machine.one_way_bytes_per_second = 4e6;
  EXPECT_DOUBLE_EQ(limit_seconds(three_passes, machine), 2 * 3 * (10 + 4));

  machine.bytes_per_second = machine.one_way_bytes_per_second = 1e12;
  machine.double_operations_per_second = 2e6;  // a multiply-add in every row a second
  EXPECT_DOUBLE_EQ(limit_seconds(update, machine), 14 * 4);
  EXPECT_DOUBLE_EQ(limit_seconds(fused, machine), 14 * 4 + 40 + 10);
  EXPECT_DOUBLE_EQ(limit_seconds(three_passes, machine), 4 * (40 + 10));
}

TEST(Limit, OnACpuKnowsUpdatesAndTheCache) {
  Machine machine;
  machine.double_operations_per_second = 1e11;
  machine.bytes_per_second = 16e9;
  machine.one_way_bytes_per_second = 10e9;
  // A and C have 80 MB each.
  Shape shape{"", "", "double", "left", "NN", 10000000, 1, 1};
  EXPECT_NEAR(limit_seconds(shape, machine), 160e6 / 10e9, 1e-6);
  shape.beta = 1;
  machine.one_way_bytes_per_second = 15e9;
  EXPECT_NEAR(limit_seconds(shape, machine), 240e6 / 16e9, 1e-6);
  shape.beta = 0;
  shape.call = "in_place";
  EXPECT_NEAR(limit_seconds(shape, machine), 160e6 / 16e9, 1e-6);
  machine.cache_bytes = 60e6;
  EXPECT_EQ(limit_seconds(shape, machine), 2e7 / 1e11);
  Result result;
  result.shape = shape;
  EXPECT_EQ(remark_on(result, machine), "in cache");
}

TEST(Limit, IsThatOfThreeProductsOnlyOnHopperWithoutExactInputs) {
  EXPECT_EQ(products_per_float("Hopper", false), 3);
  EXPECT_EQ(products_per_float("Hopper", true), 6);
  EXPECT_EQ(products_per_float("Ampere", false), 6);
}

TEST(Outputs, NameUnusualConditionsAndAverageEachApart) {
  bench::Run run = run_of(std::vector(4, timed("row", 9, 1)));
  for (Result& result : run.results) result.cublas = Figures{2};
  EXPECT_FALSE(holds(table_of(run) + as_html(run, ""), "uniform data"));
  for (const int i : {1, 3}) {
    run.results[i].conditions = {Data::normal, false, 10};
    run.results[i].cublas = Figures{8};
  }
  for (const char* part : {"Conditions: uniform data; normal data, sustained for 10 s\n",
                           "  normal data, sustained for 10 s\n"})
    EXPECT_TRUE(holds(table_of(run), part));
  for (const char* part : {"With uniform data:\nGeometric mean of 2 rows against cuBLAS: 2.00x",
                           "for 10 s:\nGeometric mean of 2 rows against cuBLAS: 8.00x",
                           "8.00x</b>over cuBLAS, geometric mean of 2 rows with normal data",
                           ">row [2]<", ">Conditions [2]: normal data"})
    EXPECT_TRUE(holds(as_html(run, ""), part));
}

TEST(Comparison, MatchesOnlyTheSameDataAndTimingAndNotesExactInputs) {
  const auto under = [](const Conditions& conditions, double seconds) {
    Result result = timed("row", 9, seconds);
    result.conditions = conditions;
    return result;
  };
  const Conditions exact{Data::uniform, true};
  const Comparison comparison("old.csv", run_of({under({}, 1)}), {});
  EXPECT_EQ(comparison.counterpart(under({Data::wide}, 2)), nullptr);
  EXPECT_EQ(comparison.counterpart(under({Data::uniform, false, 10}, 2)), nullptr);
  std::ostringstream text;
  comparison.print(text, run_of({under(exact, 2)}));
  EXPECT_TRUE(holds(text.str(), "1 regression in 1 row"));
  EXPECT_TRUE(holds(text.str(), "has uniform data, and this run has uniform data, exact inputs."));
  const Comparison with_both("old.csv", run_of({under({}, 1), under(exact, 2)}), {});
  EXPECT_FALSE(with_both.is_regression(under(exact, 2)));
}

TEST(Comparison, MatchesAnotherBudgetUnlessItHasTheSame) {
  const auto with_budget = [](std::size_t gibibytes, double seconds) {
    Result result = timed("row", 9, seconds);
    result.conditions.workspace_budget = gibibytes << 30;
    return result;
  };
  const Comparison comparison("old.csv", run_of({with_budget(0, 3), with_budget(4, 1)}), {});
  EXPECT_TRUE(comparison.is_regression(with_budget(4, 2)));
  EXPECT_FALSE(comparison.is_regression(with_budget(0, 2)));
  std::ostringstream text;
  comparison.print(text, run_of({with_budget(8, 2)}));
  EXPECT_TRUE(holds(text.str(), "0 regressions in 1 row, and 1 faster"));
  EXPECT_TRUE(holds(text.str(), "this run has uniform data, a workspace budget of 8 GiB."));
}

TEST(Outputs, ShowARowThatBeatsThePeak) {
  bench::Run run = run_of({timed("row", 9, 1)});
  Result& row = run.results[0];
  row.oblong.seconds = limit_seconds(row.shape, run.machine) / 1.4;
  EXPECT_TRUE(holds(table_of(run), " 140% "));
  EXPECT_TRUE(holds(as_csv(run), ",1.400,"));
  EXPECT_TRUE(holds(as_html(run, ""), "140%"));
}

TEST(Outputs, SayWhichKokkosKernelsRan) {
  bench::Run run = run_of({timed("a", 1, 1), timed("b", 2, 1)});
  run.machine.kokkos_kernels_version = "4.7.0";
  run.results[0].kokkos_kernels = run.results[1].kokkos_kernels = Figures{2};
  for (const auto& [blas, label] : {std::pair("cuBLAS", "Kokkos Kernels (cuBLAS)"),
                                    {"none", "Kokkos Kernels (no vendor BLAS)"}}) {
    run.machine.kokkos_kernels_blas = blas;
    std::ostringstream summary;
    print_summary(summary, run.results, run.machine);
    for (const std::string& output :
         {table_of(run), summary.str(), speedup_chart(run), roofline_chart(run)})
      EXPECT_TRUE(holds(output, label));
    EXPECT_TRUE(holds(as_html(run, ""), std::string("over ") + label));
  }
}

TEST(Outputs, AreUtf8WhateverTheMachineIsCalled) {
  bench::Run run = run_of({timed("a", 1, 1)});
  run.machine.device = "h\xf6st";
  run.results[0].cublas = Figures{2};
  std::ostringstream comparison;
  Comparison(run.machine.device, run_of(run.results), {}).print(comparison, run_of(run.results));
  for (const std::string& output :
       {table_of(run), as_csv(run), as_html(run, ""), speedup_chart(run), comparison.str()}) {
    EXPECT_TRUE(holds(output, "h\uFFFDst"));
    EXPECT_FALSE(holds(output, "\xf6"));
  }
  run.machine.device = "a\x01\xEF\xBF\xBF";
  EXPECT_TRUE(holds(speedup_chart(run), "on a \uFFFD,"));
}

TEST(Comparison, OfManyRowsThatShareKIsQuick) {
  bench::Run run = run_of(std::vector(20000, timed("row", 8, 1e-3)));
  for (std::size_t i = 0; i < run.results.size(); ++i)
    run.results[i].shape.m += static_cast<std::int64_t>(i);
  std::ostringstream text;
  const auto start = std::chrono::steady_clock::now();
  Comparison("old.csv", run, {}).print(text, run);
  // Comparing each row with each would take minutes.
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(20));
  EXPECT_TRUE(holds(text.str(), "0 regressions in 20000 rows"));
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

TEST(OverRanks, EachHostsRanksTakeItsGpusRoundRobin) {
  const std::vector<std::string> hosts{"a", "b", "a", "b", "a"};
  for (const auto& [rank, gpu] :
       {std::pair(0, 0), std::pair(1, 0), std::pair(2, 1), std::pair(3, 1), std::pair(4, 0)})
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

// Where each bar starts, and its length. The first rectangle is the background.
std::vector<std::pair<double, double>> bars_of(const std::string& chart) {
  std::vector<std::pair<double, double>> bars;
  for (std::size_t at = chart.find("<rect x=\"", chart.find("</rect>")); at != std::string::npos;
       at = chart.find("<rect x=\"", at + 1)) {
    bars.emplace_back(std::stod(chart.substr(at + 9)),
                      std::stod(chart.substr(chart.find("width", at) + 7)));
  }
  return bars;
}

TEST(Report, AllPeersShareOneScale) {
  bench::Run run = run_of({timed("a", 1, 1)});
  run.results[0].cublas = Figures{2};
  run.results[0].kokkos_kernels = Figures{1024};
  const auto bars = bars_of(speedup_chart(run));
  ASSERT_EQ(bars.size(), 2U);
  EXPECT_NEAR(bars[1].second, 10 * bars[0].second, 1);
}

TEST(Report, BarsGrowFromOneWithTheLogarithmOfTheSpeedup) {
  bench::Run run = run_of({timed("a", 1, 1), timed("b", 2, 1), timed("c", 3, 1)});
  run.results[0].cublas = Figures{2};
  run.results[1].cublas = Figures{4};
  run.results[2].cublas = Figures{0.5};
  const auto bars = bars_of(speedup_chart(run));
  ASSERT_EQ(bars.size(), 3U);
  EXPECT_EQ(bars[0].first, bars[1].first);
  EXPECT_NEAR(bars[1].second, 2 * bars[0].second, 0.2);
  EXPECT_NEAR(bars[2].first + bars[0].second, bars[0].first, 0.2);
}

}  // namespace
}  // namespace oblong::bench
