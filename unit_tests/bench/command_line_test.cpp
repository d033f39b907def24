// oblong_bench as users run it.
#include <sys/wait.h>

#include <cstdlib>

#include "summary.hpp"
#include "support/folder.hpp"
#include "table.hpp"

namespace oblong::bench {
namespace {

using test::holds;
using test::InFolder;

class CommandLine : public InFolder {
 protected:
  int run(const std::string& arguments) {
    const std::string command =
        "cd '" + folder.string() + "' && '" OBLONG_BENCH "' " + arguments + " >output 2>&1";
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
  EXPECT_EQ(run("--shapes in.csv"), 0) << output;
  EXPECT_TRUE(holds(output, "32/32"));
  EXPECT_FALSE(holds(output, "wrong") || holds(output, "skipped")) << output;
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
  EXPECT_TRUE(holds(output, "skipped: the benchmark has only the four tuned scalars"));
  EXPECT_TRUE(holds(output, "3/3"));
}

TEST_F(CommandLine, AMistakeStopsItBeforeAnythingRuns) {
  for (const auto& [arguments, message] :
       {std::pair("--m 4 --n 4", "--k"), std::pair("--m 4 --n 4 --k -1", "k is \"-1\""),
        std::pair("--layout left", "--m"), std::pair("--suite nope", "no suite \"nope\""),
        std::pair("--shapes absent.csv", "cannot read absent.csv"),
        std::pair("--csv absent/out.csv", "cannot save")}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_TRUE(holds(output, message));
    EXPECT_FALSE(holds(output, "Limit"));
  }
}

TEST_F(CommandLine, OverheadIsTimedForEachScalar) {
  ASSERT_EQ(run("--overhead"), 0);
  EXPECT_TRUE(holds(output, "times an empty TeamPolicy launch"));
  EXPECT_TRUE(holds(output, "cdouble"));
}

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

}  // namespace
}  // namespace oblong::bench
