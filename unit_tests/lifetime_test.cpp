// Kokkos runs once in a process, so this test has a program to itself.
#include <array>
#include <oblong/oblong.hpp>

#include "support/throws.hpp"

namespace oblong::test {
namespace {

int live_workspaces = 0;

template <int Change>
void count(Kokkos::Tools::SpaceHandle /*space*/, const char* label, const void* /*data*/,
           std::uint64_t /*bytes*/) {
  if (std::string(label) == "oblong::workspace") live_workspaces += Change;
}

template <class Space>
void multiply_with_workspace() {
  const Kokkos::View<float**, Space> A("A", 2, 50000);
  const Kokkos::View<float**, Space> C("C", 2, 2);
  gemm("N", "T", 1, A, A, 0, C);
  Kokkos::fence();
}

TEST(Lifetime, CallsNeedARunningKokkosWhichReleasesTheWorkspace) {
  std::array<float, 2> memory{};
  const Kokkos::View<float**> input(memory.data(), 1, 1);
  const Kokkos::View<float**> output(&memory[1], 1, 1);
  const auto call = [&] { gemm("N", "N", 1, input, input, 0, output); };
  EXPECT_TRUE(throws<Error>(call, {"oblong::gemm", "Kokkos is not running"}));

  Kokkos::initialize();
  Kokkos::Tools::Experimental::set_allocate_data_callback(count<1>);
  Kokkos::Tools::Experimental::set_deallocate_data_callback(count<-1>);
  for (int i = 0; i < 3; ++i) {
    multiply_with_workspace<Kokkos::DefaultExecutionSpace>();
    multiply_with_workspace<Kokkos::DefaultHostExecutionSpace>();
  }
  EXPECT_EQ(live_workspaces, 1);
  Kokkos::finalize();
  EXPECT_EQ(live_workspaces, 0);

  EXPECT_TRUE(throws<Error>(call, {"Kokkos is not running"}));
}

}  // namespace
}  // namespace oblong::test
