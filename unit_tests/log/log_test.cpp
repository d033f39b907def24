// OBLONG_LOG, as an application meets it.
#include <cstdlib>
#include <set>

#include "support/folder.hpp"

namespace oblong::test {
namespace {

class Log : public InFolder {
 protected:
  // The script calls the application as `app`. Whatever runs the tests may be a rank itself.
  bool run(const std::string& script) {
    const std::string command =
        "cd '" + folder.string() +
        "' && unset OBLONG_LOG SLURM_PROCID PMI_RANK PMIX_RANK OMPI_COMM_WORLD_RANK; "
        "app() { '" OBLONG_LOG_PROGRAM "' \"$@\"; }; (" +
        script + ") >output 2>&1";
    return std::system(command.c_str()) == 0;
  }

  [[nodiscard]] std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
      names.insert(entry.path().filename());
    names.erase("output");
    return names;
  }

  // The row of the calls with a beta: all but the first.
  static std::string row(int calls) {
    return "\ndouble,left,TN,4,3,9000,1,1," + std::to_string(calls - 1) + ",";
  }
};

TEST_F(Log, IsNotWrittenUnasked) {
  ASSERT_TRUE(run("app 1 && OBLONG_LOG= app 1"));
  EXPECT_TRUE(files().empty());
}

TEST_F(Log, CountsEachDistinctShapeWithTheMostWorkFirst) {
  ASSERT_TRUE(run("OBLONG_LOG=log.csv app 4"));
  EXPECT_EQ(files(), std::set<std::string>{"log.csv"});
  const std::string text = read("log.csv");
  EXPECT_TRUE(holds(
      text, "type,layout,op,m,n,k,batch,beta,calls,variant,space,call,order,shared" + row(4)));
  EXPECT_TRUE(holds(text, "\ndouble,left,TN,4,3,9000,1,0,1,"));
  EXPECT_TRUE(holds(text, "\ncfloat,right,CT,6,7,5,1,0,1,")) << "B has the other layout";
  EXPECT_TRUE(holds(text, "\nother,left,NN,2,2,2,1,0,1,generic,"));
  EXPECT_TRUE(holds(text, "\nfloat/double/double,left,NN,3,2,2,1,0,1,"));
  EXPECT_EQ(std::count(text.begin(), text.end(), '\n'), 15) << "a block call's steps have no rows";
  for (const char* part :
       {"\ncfloat,left,NC,2,2,9,1,0,1,", ",gram,contiguous,none\n", "\ndouble,left,NT,9,2,3,1,0,1,",
        ",in_place,", "\nfloat,left,NT,3,3,4,5,0,1,", ",gemm,interleaved,none\n",
        "\nfloat,left,NT,5,2,3,4,0,1,", ",gemm,contiguous,b\n", "\nfloat,left,TN,3,3,5,4,0,1,",
        ",mode_gram,", "\ndouble,left,TN,7,1,11,1,0,1,", ",gemv,contiguous,none\n",
        "\nfloat,right,NN,9,2,3,1,0,1,fused,", ",update_only,", ",update_and_project,",
        "\nfloat,left,NN,3,70,0,1,0,1,fused,", ",orthonormalize,"}) {
    EXPECT_TRUE(holds(text, part));
  }
}

TEST_F(Log, EachRankHasItsOwnFile) {
  ASSERT_TRUE(
      run("export OBLONG_LOG=log.csv; OMPI_COMM_WORLD_RANK=0 app 2; PMI_RANK=1 app 3; "
          "SLURM_PROCID=12 app 4"));
  EXPECT_EQ(files(), (std::set<std::string>{"log.rank0.csv", "log.rank1.csv", "log.rank12.csv"}));
  EXPECT_TRUE(holds(read("log.rank12.csv"), row(4)));
}

TEST_F(Log, EachRunAppendsAndNoEarlierOneIsLost) {
  const std::string older = "m,n,k\n1,2,3";
  std::ofstream(path("log.csv")) << older;
  ASSERT_TRUE(
      run("export OBLONG_LOG=log.csv; for calls in 2 3 4 5; do app $calls & done; wait; app 6"));
  EXPECT_EQ(files(), std::set<std::string>{"log.csv"});
  const std::string text = read("log.csv");
  EXPECT_EQ(text.rfind(older + "\ntype,", 0), 0U);
  for (const int calls : {2, 3, 4, 5, 6}) EXPECT_TRUE(holds(text, row(calls)));
  // A line break, a header and 14 rows for each run.
  EXPECT_EQ(std::count(text.begin(), text.end(), '\n'), 1 + 5 * 16);
}

TEST_F(Log, OfSeveralRunsHasOneHeader) {
  ASSERT_TRUE(run("export OBLONG_LOG=log.csv; app 2 && app 3"));
  const std::string text = read("log.csv");
  EXPECT_EQ(text.rfind("type,layout"), 0U);
  for (const int calls : {2, 3}) EXPECT_TRUE(holds(text, row(calls)));
}

TEST_F(Log, RepeatsItsHeaderAfterRowsWithOtherColumns) {
  ASSERT_TRUE(run(
      "export OBLONG_LOG=log.csv; app 2 && printf 'type,m,n,k\\nfloat,1,2,3' >>log.csv && app 3"));
  EXPECT_TRUE(holds(read("log.csv"), "float,1,2,3\ntype,layout,"));
}

TEST_F(Log, ThatDoesNotFitLeavesTheOlderOneAsItWas) {
  // The limit is at most 1024 bytes, so the write stops part of the way.
  const std::string older(500, '#');
  std::ofstream(path("log.csv")) << older;
  ASSERT_TRUE(run("trap '' XFSZ; ulimit -f 1; OBLONG_LOG=log.csv app 2"));
  EXPECT_TRUE(holds(read("output"), "OBLONG_LOG: cannot write"));
  EXPECT_EQ(read("log.csv"), older);
}

// How such a program ends is up to the back end, so only the file is checked.
TEST_F(Log, IsSavedWithoutFinalize) {
  run("OBLONG_LOG=log.csv app 3 exit");
  EXPECT_TRUE(holds(read("log.csv"), row(3)));
}

TEST_F(Log, AForkedChildDoesNotRepeatItsParent) {
  ASSERT_TRUE(run("OBLONG_LOG=log.csv app 3 fork"));
  EXPECT_EQ(files(), std::set<std::string>{"log.csv"});
}

TEST_F(Log, GoesToAStream) {
  ASSERT_TRUE(run("OBLONG_LOG=/dev/stdout app 3 | cat"));
  EXPECT_TRUE(holds(read("output"), row(3)));
}

TEST_F(Log, APathThatCannotBeWrittenFailsTheFirstCall) {
  for (const std::string path : {"absent/log.csv", "."}) {
    EXPECT_FALSE(run("OBLONG_LOG=" + path + " app 1"));
    EXPECT_TRUE(holds(read("output"), "oblong::gemm: OBLONG_LOG: cannot write"));
  }
}

TEST_F(Log, OfTwoRunsAddsUpInTheBenchmark) {
#ifdef OBLONG_BENCH
  ASSERT_TRUE(run("export OBLONG_LOG=log.csv; app 4 && app 6 && '" OBLONG_BENCH
                  "' --shapes log.csv --peers none --csv results.csv"));
  EXPECT_TRUE(holds(read("results.csv"), "double,left,TN,4,3,9000,1,1,0,8,gemm,"));
#else
  GTEST_SKIP() << "oblong_bench is not built";
#endif
}

TEST_F(Log, IsReplayedByTheBenchmark) {
#ifdef OBLONG_BENCH
  ASSERT_TRUE(run("export OBLONG_LOG=log.csv; app 4 && '" OBLONG_BENCH
                  "' --shapes log.csv --csv results.csv"));
  EXPECT_TRUE(
      holds(read("results.csv"), "double,left,TN,4,3,9000,1,1,0,3,gemm,contiguous,none,ok,"));
  EXPECT_TRUE(holds(read("results.csv"), "cfloat,right,CT,6,7,5,1,0,0,1,gemm,contiguous,none,ok,"));
  EXPECT_TRUE(holds(read("results.csv"), "cfloat,left,NC,2,2,9,1,0,0,1,gram,contiguous,none,ok,"));
  EXPECT_TRUE(
      holds(read("results.csv"), "double,left,NT,9,2,3,1,0,0,1,in_place,contiguous,none,ok,"));
  for (const char* row : {"double,left,TN,7,1,11,1,0,0,1,gemv,contiguous,none,ok,",
                          "float,left,NT,3,3,4,5,0,0,1,gemm,interleaved,none,ok,",
                          "float,left,NT,5,2,3,4,0,0,1,gemm,contiguous,b,ok,",
                          "float,left,TN,3,3,5,4,0,0,1,mode_gram,contiguous,none,ok,"})
    EXPECT_TRUE(holds(read("results.csv"), row));
  EXPECT_EQ(files(), (std::set<std::string>{"log.csv", "results.csv"}));
#else
  GTEST_SKIP() << "oblong_bench is not built";
#endif
}

}  // namespace
}  // namespace oblong::test
