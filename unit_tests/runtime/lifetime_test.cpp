// Kokkos runs once in a process, and a device has one first call, so this test has a program to
// itself.
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <oblong/oblong.hpp>
#include <thread>

#include "plan/budget.hpp"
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

#ifndef __SANITIZE_ADDRESS__  // which needs address space of its own
// Leaves the process only so much more address space.
testing::AssertionResult is_refused_with(std::size_t spare_bytes, const std::function<void()>& call,
                                         std::initializer_list<std::string> parts) {
  malloc_trim(0);
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlimit usual{};
  getrlimit(RLIMIT_AS, &usual);
  const rlimit tight{pages * sysconf(_SC_PAGESIZE) + spare_bytes, usual.rlim_max};
  setrlimit(RLIMIT_AS, &tight);
  auto result = throws<Error>(call, parts);
  setrlimit(RLIMIT_AS, &usual);
  return result;
}
#endif

void expect_budget_from_environment() {
  const Kokkos::View<float**, Host> input("input", 3, 3);
  const Kokkos::View<float**, Host> output("output", 3, 3);
  Kokkos::deep_copy(output, 7);
  Options chosen;
  chosen.workspace_budget = std::size_t{1} << 30;
  Options own;
  own.workspace_bytes = std::size_t{2} << 30;

  setenv("OBLONG_WORKSPACE_BUDGET", "lots", 1);
  EXPECT_TRUE(throws<Error>([&] { gemm("N", "N", 1, input, input, 0, output); },
                            {"OBLONG_WORKSPACE_BUDGET is \"lots\""}));
  EXPECT_EQ(output(2, 2), 7);
  EXPECT_EQ(explain("N", "N", input, input, output, chosen).m, 3);

  for (const char* value : {"4G", "ignored, since it has been read"}) {
    setenv("OBLONG_WORKSPACE_BUDGET", value, 1);
    EXPECT_EQ(explain("N", "N", input, input, output).m, 3);
    EXPECT_EQ(detail::budget_of({}), detail::Index{4} << 30);
    EXPECT_EQ(detail::budget_of(chosen), detail::Index{1} << 30);
    EXPECT_EQ(detail::budget_of(own), detail::Index{2} << 30);
  }
}

void expect_errors_without_memory() {
#ifndef __SANITIZE_ADDRESS__
  const Kokkos::View<float**, Host> small("small", 70, 70);
  const Kokkos::View<float**, Host> product("product", 70, 70);
  Kokkos::deep_copy(product, 7);
  EXPECT_TRUE(is_refused_with(0, [&] { gemm("N", "N", 1, small, small, 0, product); },
                              {"oblong::gemm: no memory for", "bytes of scratch"}));
  EXPECT_EQ(product(2, 2), 7);

  const Kokkos::View<float**, Host> wide("wide", 200, 100000);
  const Kokkos::View<float**, Host> square("square", 200, 200);
  Kokkos::deep_copy(square, 7);
  const auto needed = explain("N", "T", wide, wide, square).workspace_bytes;
  ASSERT_GT(needed, 1 << 20);
  EXPECT_TRUE(is_refused_with(needed / 4, [&] { gemm("N", "T", 1, wide, wide, 0, square); },
                              {"no memory for " + std::to_string(needed) + " bytes of workspace"}));
  EXPECT_EQ(square(1, 1), 7);

  // With its scratch at hand, a call takes no more than the workspace that it needs.
  gemm("N", "N", 1, small, small, 0, product);
  EXPECT_FALSE(is_refused_with(max_workspace_bytes / 8, Product<Host>(), {}));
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

// The first call allocates and waits, which CUDA forbids all threads while one captures.
void expect_first_call_beside_a_capture() {
#ifdef KOKKOS_ENABLE_CUDA
  const Product<Kokkos::Cuda> product;
  Kokkos::fence();
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  std::thread([&] { EXPECT_NO_THROW(product()); }).join();
  cudaGraph_t graph = nullptr;
  EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
#endif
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
  expect_budget_from_environment();
  expect_errors_without_memory();
  expect_first_call_refused_in_a_capture();
  expect_first_call_beside_a_capture();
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
