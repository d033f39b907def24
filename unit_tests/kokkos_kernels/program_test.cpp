// oblong::kokkos_kernels, as an application meets it: its includes, its log and its switch.
#include <cstdlib>

#include "support/folder.hpp"

namespace oblong::test {
namespace {

constexpr const char* header =
    "type,layout,op,m,n,k,batch,beta,calls,variant,space,call,order,shared,through,passed_on\n";
constexpr const char* results = "600 300 10\n";

class Application : public InFolder {
 protected:
  bool run(const std::string& settings, const std::string& way = "usual") {
    const std::string command =
        "cd '" + folder.string() +
        "' && unset OBLONG_KOKKOS_KERNELS SLURM_PROCID PMI_RANK PMIX_RANK OMPI_COMM_WORLD_RANK; "
        "OMP_PROC_BIND=false OBLONG_LOG=log.csv " +
        settings + " '" OBLONG_PROGRAMS "/oblong_includes_" + way + "' >output 2>&1";
    return std::system(command.c_str()) == 0;
  }

  [[nodiscard]] long log_lines() const {
    const std::string log = read("log.csv");
    return std::count(log.begin(), log.end(), '\n');
  }
};

class Including : public Application, public testing::WithParamInterface<const char*> {};

TEST_P(Including, BringsEveryCallThrough) {
  ASSERT_TRUE(run("", GetParam())) << read("output");
  EXPECT_TRUE(holds(read("output"), results));
  for (const char* part :
       {header, "\nfloat,left,TN,4,3,50,1,1,2,", ",gemm,contiguous,none,KokkosBlas::gemm,\n",
        "\nfloat,left,TN,4,1,50,1,0,1,", ",gemv,contiguous,none,KokkosBlas::gemv,\n",
        ",NN,1,1,0,1,1,1,kokkos_kernels,", ",KokkosBlas::gemm,\"C shares elements with A\"\n"})
    EXPECT_TRUE(holds(read("log.csv"), part));
  EXPECT_EQ(log_lines(), 4) << "Kokkos Kernels' own inner calls are not the application's";
}

TEST_P(Including, AndOffPassesEveryCallOnAndLogsIt) {
  ASSERT_TRUE(run("OBLONG_KOKKOS_KERNELS=Off", GetParam())) << read("output");
  EXPECT_TRUE(holds(read("output"), results));
  for (const char* part : {"\nfloat,left,TN,4,3,50,1,1,2,kokkos_kernels,",
                           "\nfloat,left,TN,4,1,50,1,0,1,kokkos_kernels,",
                           ",KokkosBlas::gemv,\"OBLONG_KOKKOS_KERNELS is off\"\n"})
    EXPECT_TRUE(holds(read("log.csv"), part));
  EXPECT_EQ(log_lines(), 4);
}

INSTANTIATE_TEST_SUITE_P(KokkosBlas, Including, testing::Values("usual", "by_path", "wrong_order"),
                         [](const auto& way) { return way.param; });

TEST_F(Application, WithABadSettingIsStoppedAndNotPassedOn) {
  for (const auto& [setting, message] :
       {std::pair("OBLONG_KOKKOS_KERNELS=of", "is \"of\", but must be on or off"),
        {"OBLONG_PROFILE=absent.csv", "OBLONG_PROFILE is absent.csv"},
        {"OBLONG_KOKKOS_KERNELS=off OBLONG_LOG=absent/log.csv",
         "KokkosBlas::gemm: OBLONG_LOG: cannot write"}}) {
    EXPECT_FALSE(run(setting));
    EXPECT_TRUE(holds(read("output"), message));
  }
}

TEST_F(Application, LeavesALogThatTheBenchmarkReplays) {
#ifdef OBLONG_BENCH
  // After the rows of a program without the target, which has fewer columns.
  std::ofstream(path("log.csv"))
      << "type,layout,op,m,n,k,batch,beta,calls\nfloat,left,TN,4,3,50,1,1,10\n";
  ASSERT_TRUE(run("OBLONG_KOKKOS_KERNELS=off") && run(""));
  const std::string command = "cd '" + folder.string() +
                              "' && '" OBLONG_BENCH
                              "' --shapes log.csv --csv results.csv >output 2>&1";
  ASSERT_EQ(std::system(command.c_str()), 0) << read("output");
  EXPECT_TRUE(holds(read("results.csv"), "float,left,TN,4,3,50,1,1,0,14,gemm,contiguous,none,ok,"));
  EXPECT_TRUE(holds(read("results.csv"), "float,left,TN,4,1,50,1,0,0,2,gemv,contiguous,none,ok,"));
  EXPECT_FALSE(holds(read("output"), "unknown"));
#else
  GTEST_SKIP() << "oblong_bench is not built";
#endif
}

}  // namespace
}  // namespace oblong::test
