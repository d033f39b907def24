// oblong_bench as users run it.
#include <sys/wait.h>

#include <chrono>
#include <cstdlib>
#include <oblong/version.hpp>

#include "io/files.hpp"
#include "io/result_file.hpp"
#include "measure/host.hpp"
#include "measure/limit.hpp"
#include "support/folder.hpp"

namespace oblong::bench {
namespace {

using test::holds;
using test::InFolder;

class CommandLine : public InFolder {
 protected:
  int run(const std::string& arguments, const std::string& launcher = "",
          const std::string& table_to = "output") {
    const std::string command = "cd '" + folder.string() + "' && " + launcher +
                                " '" OBLONG_BENCH "' " + arguments + " >output 2>&1 </dev/null" +
                                (table_to == "output" ? "" : " >" + table_to);
    const int status = std::system(command.c_str());
    output = read("output");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  std::string output;
};

TEST_F(CommandLine, OneShapeIsSavedAndReplayed) {
  ASSERT_EQ(run("--m 33 --n 20 --k 17 --type cdouble --layout left --op TN --csv out.csv"), 0);
  EXPECT_TRUE(holds(output, "33x20x17 TN left cdouble  "));
  EXPECT_TRUE(holds(read("out.csv"),
                    "\n33x20x17,,cdouble,left,TN,33,20,17,1,0,0,,gemm,contiguous,none,ok,"));
  ASSERT_EQ(run("--shapes out.csv --peers none"), 0);
  EXPECT_TRUE(holds(output, "33x20x17 TN left cdouble  "));
  EXPECT_TRUE(holds(output, "Kokkos Kernels is not in this run"));
}

TEST_F(CommandLine, ATunedProfileIsSavedReportedAndUsed) {
  ASSERT_EQ(run("--tune mine.csv --tune-seconds 1"), 0) << output;
  EXPECT_TRUE(holds(output, "On problems that it did not fit"));
  EXPECT_TRUE(holds(read("mine.csv"), "\nconstant,value\nformat,1\n"));
  EXPECT_EQ(run("--m 70 --n 9 --k 500", "OBLONG_PROFILE=mine.csv"), 0) << output;
}

TEST_F(CommandLine, TuningIsRefusedBeforeItStartsIfItCannotEndWell) {
  EXPECT_EQ(run("--tune no/such/folder.csv"), 2);
  EXPECT_FALSE(holds(output, "Tuning for"));
  EXPECT_EQ(run("--tune mine.csv --tune-seconds nan"), 2);
  EXPECT_EQ(run("--tune mine.csv --suite headline"), 2);
  EXPECT_FALSE(std::filesystem::exists(path("mine.csv")));
}

TEST_F(CommandLine, ABadProfileIsNamedWithItsFault) {
  std::ofstream(path("bad.csv")) << "constant,value\nsplit_k.launch,-1\n";
  EXPECT_EQ(run("--m 70 --n 9 --k 500", "OBLONG_PROFILE=bad.csv"), 2);
  EXPECT_TRUE(holds(output, "OBLONG_PROFILE is bad.csv, but its line 2 gives split_k.launch"));
  EXPECT_EQ(run("--tune mine.csv", "OBLONG_PROFILE=gone.csv"), 2);
  EXPECT_TRUE(holds(output, "OBLONG_PROFILE is gone.csv, but it cannot be read"));
}

TEST_F(CommandLine, GramAndInPlaceCallsAreCheckedToo) {
  std::ofstream(path("in.csv")) << "m,n,k,type,layout,op,beta,call\n"
                                   "9,9,501,cfloat,left,CN,1,gram\n"
                                   "7,7,300,double,right,NT,0,gram\n"
                                   "501,5,9,double,left,NT,0,in_place\n"
                                   "501,90,70,float,right,NN,0,in_place\n";
  EXPECT_EQ(run("--shapes in.csv --csv out.csv"), 0) << output;
  EXPECT_TRUE(holds(read("out.csv"), ",gram,contiguous,none,ok,"));
  EXPECT_TRUE(holds(read("out.csv"), ",in_place,contiguous,none,ok,"));
}

TEST_F(CommandLine, BlockCallsAreCheckedSavedAndReplayed) {
  std::ofstream(path("in.csv")) << "m,n,k,type,layout,call\n"
                                   "501,4,9,double,left,update_and_project\n"
                                   "501,3,0,cfloat,right,update_only\n"
                                   "501,5,0,float,left,orthonormalize\n"
                                   "501,2,7,cdouble,right,orthonormalize\n";
  for (const char* arguments : {"in.csv --csv out.csv", "out.csv --sustained 0.02"}) {
    ASSERT_EQ(run(std::string("--shapes ") + arguments), 0) << output;
    EXPECT_TRUE(holds(output, "4/4"));
    EXPECT_FALSE(holds(output, "wrong") || holds(output, "skipped")) << output;
    EXPECT_EQ(holds(output, "Kokkos Kernels has no such call"),
              !holds(output, "Kokkos Kernels is not in this run"))
        << output;
  }
  for (const std::string call : {"update_and_project", "update_only", "orthonormalize"})
    EXPECT_TRUE(holds(read("out.csv"), call + ",contiguous,none,ok,"));
}

TEST_F(CommandLine, ABlockCallThatCannotRunSaysWhy) {
  EXPECT_EQ(run("--m 8 --n 4 --k 5 --call orthonormalize"), 0);
  EXPECT_TRUE(holds(output, "skipped: more columns than rows"));
  EXPECT_EQ(run("--m 80 --n 4 --k 5 --call update_only --data wide"), 0);
  EXPECT_TRUE(holds(output, "--data does not apply"));
}

TEST_F(CommandLine, GemvIsCheckedWithItsPeersInEveryModeAndLayout) {
  std::ofstream file(path("in.csv"));
  file << "layout,type,op,m,n,k,beta,call\n";
  for (const char* layout : {"left", "right"}) {
    for (const char* problem :
         {"float,NN,70,1,9,0", "double,TN,9,1,70,1", "cfloat,TN,5,1,8,1", "cdouble,CN,8,1,5,1"})
      file << layout << ',' << problem << ",gemv\n";
  }
  file.close();
  EXPECT_EQ(run("--shapes in.csv --csv out.csv"), 0) << output;
  EXPECT_TRUE(holds(read("out.csv"), ",gemv,contiguous,none,ok,"));
  EXPECT_FALSE(holds(read("out.csv"), "wrong"));
}

TEST_F(CommandLine, BatchesAndModesAreCheckedToo) {
  std::ofstream file(path("in.csv"));
  file << "layout,order,m,n,k,batch,type,op,beta,shared,call\n";
  for (const char* memory :
       {"left,contiguous,", "left,interleaved,", "right,contiguous,", "right,interleaved,"}) {
    for (const char* row : {"5,4,3,70,double,NN,1,,", "5,4,3,7,cfloat,CN,0,a,",
                            "5,4,3,7,float,NT,0,b,", "5,4,3,7,float,TN,0,a,mode_product",
                            "5,4,3,7,double,NN,1,b,mode_product", "5,5,9,7,float,TN,0,,mode_gram",
                            "5,5,9,7,cdouble,NC,1,,mode_gram", "5,4,3,7,double,NN,0,,team"})
      file << memory << row << '\n';
  }
  file.close();
  for (const char* arguments : {"--shapes in.csv", "--shapes in.csv --data wide"}) {
    EXPECT_EQ(run(arguments), 0) << output;
    EXPECT_TRUE(holds(output, "32/32"));
    EXPECT_FALSE(holds(output, "wrong") || holds(output, "skipped")) << output;
  }
}

TEST_F(CommandLine, OpenBlasIsNamedWithItsKernelsAndChecked) {
  std::ofstream(path("in.csv")) << "m,n,k,type,layout,op,beta\n"
                                   "9,8,7,float,left,TN,0\n"
                                   "9,8,7,double,right,NT,2\n"
                                   "9,8,7,cfloat,right,CN,2\n"
                                   "9,8,7,cdouble,left,NC,0\n";
  ASSERT_EQ(run("--shapes in.csv --peers openblas"), 0) << output;
  if (!holds(output, "OpenBLAS")) GTEST_SKIP() << "this build has no OpenBLAS";
  EXPECT_TRUE(holds(output, " kernels on "));
  EXPECT_TRUE(holds(output, "4 rows against OpenBLAS"));
  EXPECT_FALSE(holds(output, "wrong")) << output;
}

TEST_F(CommandLine, WhatCannotRunIsSkippedWithTheReason) {
  std::ofstream(path("in.csv")) << "m,n,k,type\n1e7,1e7,1,float\n2,2,2,other\n4,4,4,float\n";
  ASSERT_EQ(run("--shapes in.csv"), 0);
  EXPECT_TRUE(holds(output, "skipped: needs 1.2e+06 GB"));
  EXPECT_TRUE(holds(output, "skipped: the benchmark does not have these scalars"));
  EXPECT_TRUE(holds(output, "3/3"));
}

TEST_F(CommandLine, AMistakeStopsItBeforeAnythingRuns) {
  for (const auto& [arguments, message] :
       {std::pair("--m 4 --n 4", "--k"),
        std::pair("--m 4 --n 4 --k -1", "k is \"-1\""),
        std::pair("--layout left", "--m"),
        std::pair("--suite nope", "no suite \"nope\""),
        std::pair("--shapes absent.csv", "cannot read absent.csv"),
        std::pair("--csv absent/out.csv", "cannot save"),
        std::pair("--report absent/out.html", "cannot save"),
        std::pair("--report ''", "is empty"),
        std::pair("--csv out --report ./out", "named twice"),
        std::pair("--m 4 --n 4 --k 4 --peers none --chart out.svg", "--chart needs a peer"),
        std::pair("--m 4 --n 4 --k 4 --batch 9 --order interleaved --chart out.svg",
                  "--chart needs a peer"),
        std::pair("--shapes ''", "is empty"),
        std::pair("--tolerance 5", "--compare"),
        std::pair("--data gauss",
                  "--data is \"gauss\", but must be one of uniform, signed, normal"),
        std::pair("--data ''", "is empty"),
        std::pair("--sustained 0", "no number above 0"),
        std::pair("--sustained nan", "no number above 0"),
        std::pair("--sustained inf", "up to 3600"),
        std::pair("--sustained 3601", "up to 3600"),
        std::pair("--workspace-budget 4X", "\"4X\" is not a size such as 4G"),
        std::pair("--workspace-budget ''", "is not a size"),
        std::pair("--from a.csv --workspace-budget 4G", "excludes"),
        std::pair("--tune a.csv --workspace-budget 4G", "excludes"),
        std::pair("--overhead --sustained 1", "excludes"),
        std::pair("--from a.csv --data wide", "excludes"),
        std::pair("--tune a.csv --exact-inputs", "excludes"),
        std::pair("--compare absent.csv", "cannot read absent.csv")}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_TRUE(holds(output, message));
    EXPECT_FALSE(holds(output, "Limit"));
  }
}

constexpr const char* old_header = "name,m,n,k,status,oblong_ms,peak_gb_per_s,peak_tflop_per_s\n";

TEST_F(CommandLine, CompareRunsTheOldShapesAndFailsOnARegression) {
  std::ofstream(path("slow.csv")) << old_header << "mine,200,200,200,ok,1e4,1,1\n";
  std::ofstream(path("fast.csv")) << old_header << "mine,200,200,200,ok,1e-6,1,1\n";
  EXPECT_EQ(run("--compare slow.csv --peers none"), 0) << output;
  EXPECT_TRUE(holds(output, "0 regressions in 1 row"));
  EXPECT_EQ(run("--compare fast.csv --peers none --csv new.csv --report new.html"), 3) << output;
  EXPECT_TRUE(holds(output, "  mine  200x200x200 NN right float: 1e-06 ms, now "));
  EXPECT_TRUE(holds(read("new.html"), "1 regression in 1 row"));
  EXPECT_EQ(run("--from new.csv --compare new.csv"), 0) << output;
  EXPECT_EQ(run("--from slow.csv --compare new.csv"), 3) << output;
  EXPECT_EQ(run("--m 1 --n 2 --k 3 --compare new.csv"), 2);
  EXPECT_TRUE(holds(output, "no time for any of these shapes"));
}

TEST_F(CommandLine, ConditionsAreAppliedShownAndSaved) {
  std::ofstream(path("in.csv")) << "m,n,k,call\n9,8,70,gemm\n90,8,8,in_place\n1e7,1e7,1,gemm\n";
  ASSERT_EQ(run("--shapes in.csv --data Signed --exact-inputs --sustained 0.01 --csv out.csv"), 0)
      << output;
  for (const char* part : {"Conditions: signed data, exact inputs, sustained for 0.01 s\n",
                           "skipped: repeated in_place calls", "skipped: needs 2e+06 GB"})
    EXPECT_TRUE(holds(output, part));
  EXPECT_TRUE(holds(read("out.csv"), ",signed,1,0.01,,\n"));
  ASSERT_EQ(run("--from out.csv"), 0) << output;
  EXPECT_TRUE(holds(output, "Conditions: signed data"));
}

TEST_F(CommandLine, TheBudgetIsTheFlagsOrElseTheEnvironments) {
  const std::string shape = "--m 9 --n 8 --k 7 --peers none --csv out.csv";
  ASSERT_EQ(run(shape + " --workspace-budget 4G", "OBLONG_WORKSPACE_BUDGET=1.5G"), 0) << output;
  EXPECT_TRUE(holds(output, "Conditions: uniform data, a workspace budget of 4 GiB\n"));
  EXPECT_TRUE(holds(read("out.csv"), ",uniform,0,,4294967296,\n"));
  ASSERT_EQ(run(shape, "OBLONG_WORKSPACE_BUDGET=1.5G"), 0) << output;
  EXPECT_TRUE(holds(read("out.csv"), ",uniform,0,,1610612736,\n"));
  EXPECT_EQ(run(shape, "OBLONG_WORKSPACE_BUDGET=lots"), 2);
  EXPECT_TRUE(holds(output, "OBLONG_WORKSPACE_BUDGET is \"lots\""));
  ASSERT_EQ(run("--from out.csv", "OBLONG_WORKSPACE_BUDGET=lots"), 0) << output;
  EXPECT_TRUE(holds(output, "a workspace budget of 1536 MiB\n"));
}

TEST_F(CommandLine, ASustainedRunLastsItsSpan) {
  const auto start = std::chrono::steady_clock::now();
  ASSERT_EQ(run("--m 9 --n 8 --k 7 --peers none --sustained 4"), 0) << output;
  EXPECT_GT(std::chrono::steady_clock::now() - start, std::chrono::seconds(4));
}

TEST_F(CommandLine, ResultsOfOtherConditionsAreNeitherComparedNorReplaced) {
  ASSERT_EQ(run("--m 9 --n 8 --k 7 --peers none --data normal --csv out.csv"), 0) << output;
  EXPECT_EQ(run("--compare out.csv"), 2);
  EXPECT_TRUE(holds(output, "That file has normal data, and this run has uniform data."));
  for (const char* arguments : {"--shapes out.csv --csv out.csv",
                                "--compare out.csv --data normal --exact-inputs --csv out.csv"}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_TRUE(holds(output, "named twice"));
  }
  EXPECT_EQ(run("--shapes out.csv --peers none"), 0) << output;
  EXPECT_TRUE(holds(output, "out.csv: it has rows of other conditions"));
  EXPECT_EQ(run("--shapes out.csv --peers none --data normal --csv out.csv"), 0) << output;
}

TEST_F(CommandLine, ResultsReplaceAnInputOnlyIfNothingIsLost) {
  const std::string shapes = "suite,m,n,k\na,4,4,4\nb,5,5,5\n";
  std::ofstream(path("in.csv")) << shapes;
  ASSERT_EQ(run("--shapes in.csv --csv out.csv --peers none"), 0);
  const std::string results = read("out.csv");
  for (const char* arguments :
       {"--shapes in.csv --csv in.csv", "--shapes out.csv --suite a --csv out.csv",
        "--compare out.csv --m 4 --n 4 --k 4 --csv out.csv",
        "--compare out.csv --report out.csv"}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_TRUE(holds(output, "named twice"));
  }
  EXPECT_EQ(read("in.csv") + read("out.csv"), shapes + results);
  EXPECT_EQ(run("--shapes out.csv --csv out.csv --peers none"), 0) << output;
}

TEST_F(CommandLine, ManyFilesAddUpAndNoneIsSavedOver) {
  const std::string log = "m,n,k,calls,oblong_ms_wanted\n4,4,4,21,1\n";
  std::ofstream(path("a.csv")) << log;
  std::ofstream(path("b.csv")) << log;
  ASSERT_EQ(run("--shapes a.csv b.csv --csv out.csv --peers none"), 0) << output;
  EXPECT_TRUE(holds(output, "a.csv: the column oblong_ms_wanted is unknown"));
  EXPECT_TRUE(holds(read("out.csv"), "\n4x4x4,,float,right,NN,4,4,4,1,0,0,42,"));
  std::ofstream(path("both.csv")) << read("out.csv") << log;
  for (const char* arguments :
       {"--shapes a.csv b.csv --csv b.csv", "--shapes a.csv --shapes b.csv --report a.csv",
        "--shapes both.csv --csv both.csv"}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_TRUE(holds(output, "named twice"));
  }
  EXPECT_EQ(read("a.csv") + read("b.csv"), log + log);
  EXPECT_EQ(run("--from out.csv --chart out.svg"), 2);
  EXPECT_EQ(output, "oblong_bench: --chart needs a peer, and none ran in these results\n");
}

TEST_F(CommandLine, ATableThatCannotBeWrittenIsAnErrorButFilesAreSaved) {
  for (const char* arguments :
       {"--m 4 --n 4 --k 4 --csv out.csv", "--from out.csv", "--help", "--version", "--overhead"}) {
    EXPECT_EQ(run(arguments, "", "/dev/full"), 2) << arguments;
    EXPECT_TRUE(holds(output, "cannot write to standard output"));
  }
  EXPECT_TRUE(holds(read("out.csv"), "\n4x4x4,"));
}

TEST_F(CommandLine, OnACpuTheBandwidthBoundsAnUpdateAndSmallOperandsAreInCache) {
  std::ofstream(path("in.csv"))
      << "m,n,k,type,layout,beta\n2e6,4,4,double,left,1\n200,1,200,double,left,0\n";
  ASSERT_EQ(run("--shapes in.csv --csv out.csv --peers none"), 0) << output;
  const bench::Run saved = parse_results("out.csv", read("out.csv"));
  if (saved.machine.cache_bytes == 0 || saved.machine.one_way_bytes_per_second == 0)
    GTEST_SKIP() << "this is no CPU with known caches and vectors";
  EXPECT_TRUE(holds(output, "  in cache\n"));
  EXPECT_GT(saved.machine.bytes_per_second, saved.machine.one_way_bytes_per_second);
  // Other tests run meanwhile, so the host may be busier during one measurement than another.
  const Result& update = saved.results.at(0);
  EXPECT_LT(limit_seconds(update.shape, saved.machine), 1.4 * update.oblong.seconds);
}

TEST_F(CommandLine, ALimitOnAddressSpaceSkipsOnlyWhatDoesNotFit) {
  std::ofstream(path("in.csv")) << "m,n,k\n4,4,4\n2e4,2e4,1\n";
  const std::string limited = "ulimit -v 500000 && OMP_NUM_THREADS=1 KOKKOS_NUM_THREADS=1";
  if (run("--overhead", limited) != 0) GTEST_SKIP() << "this build cannot start in 500 MB";
  ASSERT_EQ(run("--shapes in.csv --peers none --csv out.csv", limited), 0) << output;
  EXPECT_TRUE(holds(read("out.csv"), ",none,ok,"));
  EXPECT_TRUE(holds(output, "skipped: needs 4.8 GB of memory, and 0."));
}

TEST_F(CommandLine, ARankThatFindsNoOthersSavesNothing) {
  EXPECT_EQ(run("--m 4 --n 4 --k 4 --csv out.csv", "SLURM_PROCID=1"), 2);
  EXPECT_TRUE(holds(output, "rank 1 cannot reach the others"));
  EXPECT_FALSE(std::filesystem::exists(path("out.csv")));
}

TEST_F(CommandLine, AJobsShellIsNoLauncher) {
  EXPECT_EQ(run("--m 4 --n 4 --k 4 --peers none", "SLURM_PROCID=0"), 0);
  EXPECT_FALSE(holds(output, "MPI")) << output;
}

TEST_F(CommandLine, TheReadmesChartIsThatOfTheCommittedResults) {
  ASSERT_EQ(run("--from '" OBLONG_RESULTS "/h100.csv' --suite headline --chart chart.svg"), 0);
  EXPECT_TRUE(holds(read("chart.svg"), ">2.71x<"));
  EXPECT_EQ(read("chart.svg"), read_file(OBLONG_RESULTS "/../../docs/headline.svg"));
}

class UnderMpiexec : public CommandLine {
 protected:
  void SetUp() override {
    CommandLine::SetUp();
    if (OBLONG_HAS_MPI == 0) GTEST_SKIP() << "this build has no MPI";
  }
  int run_on(int ranks, const std::string& arguments) {
    return run(arguments, OBLONG_MPIEXEC " " + std::to_string(ranks));
  }
  [[nodiscard]] bool is_said_once(const std::string& part) const {
    return holds(output, part) && output.find(part) == output.rfind(part);
  }
};

TEST_F(UnderMpiexec, RanksAreSummedUpAndDistributedProductsScanned) {
  std::ofstream(path("in.csv")) << "name,m,n,k,type,op,beta,call,ranks\n"
                                   "local,9,8,700,float,TN,0,gemm,\n"
                                   "dots,9,8,700,cdouble,CN,2,gemm,scan\n"
                                   "gram,9,9,700,float,TN,0,gram,3\n"
                                   "many,9,8,700,float,TN,0,gemm,4\n";
  ASSERT_EQ(run_on(3, "--shapes in.csv --csv out.csv --report out.html"), 0) << output;
  for (const char* part :
       {"MPI: 3 ranks on 1 host", "Weak scaling", "skipped: this run has 3 ranks"})
    EXPECT_TRUE(is_said_once(part)) << part << output;
  EXPECT_TRUE(holds(output, "Slowest host: " + host_name() + ", in 4 of 4 rows"));
  EXPECT_TRUE(holds(read("out.html"), "median ms"));

  const std::vector<Result> results = parse_results("out.csv", read("out.csv")).results;
  ASSERT_EQ(results.size(), 6U);
  for (int i = 0; i < 5; ++i) {
    const Spread spread = results[i].spread.value();
    EXPECT_EQ(results[i].shape.ranks, std::min(i, 3));
    EXPECT_TRUE(spread.least <= spread.median && spread.median <= spread.most) << i;
    EXPECT_EQ(spread.slowest_host, host_name());
  }
  EXPECT_EQ(results[0].oblong.seconds, results[0].spread->median);
}

TEST_F(UnderMpiexec, RanksSustainADistributedProductTogether) {
  ASSERT_EQ(run_on(2, "--m 9 --n 8 --k 700 --ranks 2 --data normal --sustained 0.05"), 0) << output;
  EXPECT_TRUE(is_said_once("Conditions: normal data, sustained for 0.05 s")) << output;
}

TEST_F(UnderMpiexec, AMistakeIsToldOnceAndEndsEveryRank) {
  EXPECT_EQ(run_on(2, "--shapes absent.csv"), 2);
  EXPECT_TRUE(is_said_once("cannot read absent.csv")) << output;
}

TEST_F(CommandLine, OverheadIsTimedForEachScalar) {
  ASSERT_EQ(run("--overhead"), 0);
  EXPECT_TRUE(holds(output, "times an empty TeamPolicy launch"));
  EXPECT_TRUE(holds(output, "cdouble"));
}

}  // namespace
}  // namespace oblong::bench
