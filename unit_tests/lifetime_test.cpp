// Kokkos runs once in a process, and a device has one first call, so this test has a program to
// itself.
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <oblong/oblong.hpp>

#include "support/throws.hpp"

namespace oblong::test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

int live_workspaces = 0;

template <int Change>
void count(Kokkos::Tools::SpaceHandle /*space*/, const char* label, const void* /*data*/,
           std::uint64_t /*bytes*/) {
  if (std::string(label) == "oblong::workspace") live_workspaces += Change;
}

template <class Space>
struct Product {
  Kokkos::View<float**, Space> A{"A", 2, 500000}, C{"C", 2, 2};
  void operator()() const { gemm("N", "T", 1, A, A, 0, C); }
};

// Leaves the process less address space than a workspace takes.
void expect_error_without_memory() {
#ifndef __SANITIZE_ADDRESS__  // which needs address space of its own
  const Product<Host> product;
  Kokkos::deep_copy(product.C, 7);
  rlim_t pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> pages)) return;
  rlimit usual{};
  getrlimit(RLIMIT_AS, &usual);
  const rlimit tight{pages * sysconf(_SC_PAGESIZE) + max_workspace_bytes / 4, usual.rlim_max};
  setrlimit(RLIMIT_AS, &tight);
  const auto result = throws<Error>(product, {"no memory for", "bytes of workspace"});
  setrlimit(RLIMIT_AS, &usual);
  EXPECT_TRUE(result);
  EXPECT_EQ(product.C(1, 1), 7);
#endif
}

void expect_first_call_refused_in_a_capture() {
#ifdef KOKKOS_ENABLE_CUDA
  const Product<Kokkos::Cuda> product;
  Kokkos::fence();
  const cudaStream_t stream = Kokkos::Cuda().cuda_stream();
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  EXPECT_TRUE(throws<Error>(product, {"first call", "cannot be captured"}));
  cudaGraph_t graph = nullptr;
  EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  cudaGraphDestroy(graph);
#endif
}

TEST(Lifetime, CallsNeedARunningKokkosWhichReleasesTheWorkspace) {
  std::array<float, 2> memory{};
  const Kokkos::View<float**> input(memory.data(), 1, 1);
  const Kokkos::View<float**> output(&memory[1], 1, 1);
  const auto call = [&] { gemm("N", "N", 1, input, input, 0, output); };
  EXPECT_TRUE(throws<Error>(call, {"oblong::gemm", "Kokkos is not running"}));

  Kokkos::initialize();
  expect_error_without_memory();
  expect_first_call_refused_in_a_capture();
  Kokkos::Tools::Experimental::set_allocate_data_callback(count<1>);
  Kokkos::Tools::Experimental::set_deallocate_data_callback(count<-1>);
  for (int i = 0; i < 3; ++i) {
    Product<Kokkos::DefaultExecutionSpace>()();
    Product<Host>()();
  }
  EXPECT_EQ(live_workspaces, 1);
  Kokkos::finalize();
  EXPECT_EQ(live_workspaces, 0);

  EXPECT_TRUE(throws<Error>(call, {"Kokkos is not running"}));
}

}  // namespace
}  // namespace oblong::test
