// Ordering and memory on CUDA: streams, graphs and the device's free memory.
#include <atomic>
#include <chrono>
#include <thread>

#include "arch/devices.hpp"
#include "support/block_views.hpp"
#include "support/throws.hpp"
#include "support/workload.hpp"

namespace oblong::test {
namespace {

#ifdef KOKKOS_ENABLE_CUDA

Device new_instance() { return Kokkos::Experimental::partition_space(Device(), std::vector{1})[0]; }

Index free_bytes() {
  Kokkos::fence();
  std::size_t free = 0;
  std::size_t total = 0;
  EXPECT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
  return static_cast<Index>(free);
}

// Holds an instance up, as long work would. It gives up in the end, so a hidden fence fails the
// test instead of hanging it.
class Gate {
 public:
  explicit Gate(const Device& space) : space_(space) {
    EXPECT_EQ(cudaLaunchHostFunc(space.cuda_stream(), hold, this), cudaSuccess);
  }
  ~Gate() {
    open_ = true;
    space_.fence();
  }
  [[nodiscard]] bool is_closed() const { return !open_; }

 private:
  static void hold(void* gate) {
    std::atomic<bool>& open = static_cast<Gate*>(gate)->open_;
    for (int i = 0; i < 5000 && !open; ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    open = true;
  }

  Device space_;
  std::atomic<bool> open_ = false;
};

class Graph {
 public:
  Graph(const Device& space, const std::function<void()>& calls) : stream_(space.cuda_stream()) {
    EXPECT_EQ(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal), cudaSuccess);
    calls();
    EXPECT_EQ(cudaStreamEndCapture(stream_, &graph_), cudaSuccess);
    EXPECT_EQ(cudaGraphInstantiateWithFlags(&runnable_, graph_, 0), cudaSuccess);
  }
  ~Graph() {
    cudaStreamSynchronize(stream_);
    cudaGraphExecDestroy(runnable_);
    cudaGraphDestroy(graph_);
  }

  void replay() const { EXPECT_EQ(cudaGraphLaunch(runnable_, stream_), cudaSuccess); }

  [[nodiscard]] bool has_only_kernels() const {
    std::vector<cudaGraphNode_t> nodes(1000);
    std::size_t count = nodes.size();
    cudaGraphGetNodes(graph_, nodes.data(), &count);
    return std::all_of(nodes.begin(), nodes.begin() + count, [](cudaGraphNode_t node) {
      cudaGraphNodeType type{};
      return cudaGraphNodeGetType(node, &type) == cudaSuccess && type == cudaGraphNodeTypeKernel;
    });
  }

 private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t runnable_ = nullptr;
};

// On Hopper its budget buys the INT8 kernels.
struct LargeDoubleProduct {
  LargeDoubleProduct() {
    Kokkos::deep_copy(a, 2);
    options.workspace_budget = std::size_t{1} << 30;
  }

  void run(const Device& space, const Options& with) const {
    gemm(space, "N", "T", 1, a, a, 0, c, with);
  }

  void expect_and_clear_result() const {
    double corner = 0;
    Kokkos::deep_copy(corner, Kokkos::subview(c, 4095, 4095));
    EXPECT_EQ(corner, 4 * 4096);
    Kokkos::deep_copy(c, 0);
  }

  Kokkos::View<double**> a{"a", 4096, 4096}, c{"c", 4096, 4096};
  Options options;
};

// The first call is the least there is, so every later one is of a shape and a kernel not yet seen.
class Streams : public testing::Test {
 protected:
  Streams() {
    gemm("N", "N", 1, to_view(Matrix(0, 0)), to_view(Matrix(0, 0)), 0, to_view(Matrix(0, 0)));
  }

  // Takes several MiB of workspace.
  void multiply_large(const Device& instance) const {
    gemm(instance, "T", "N", 1, tall, tall, 0, square);
  }

  const Device space = new_instance();
  const Workload<Device> workload;
  const Kokkos::View<float**> tall{"tall", 100000, 256}, square{"square", 256, 256};
};

TEST_F(Streams, OrthonormalizeNeverWaitsAndCanBeCaptured) {
  constexpr ScalarKind scalar = ScalarKind::float32;
  const Device space = new_instance();
  for (const Index s : {1, 6, 70}) {
    const Matrix v = fourier_columns(scalar, 4000, 0, s / 2);
    const Matrix w = conditioned_block(scalar, 4000, s / 2, s, 10);
    const Factorisation queued = factor_views<float, Device>(v, w, [&](const auto&... views) {
      const Gate gate(space);
      orthonormalize(space, views...);
      EXPECT_TRUE(gate.is_closed());
    });
    EXPECT_TRUE(is_orthonormalized(scalar, v, w, queued));
    const Factorisation replayed = factor_views<float, Device>(v, w, [&](const auto&... views) {
      Graph(space, [&] { orthonormalize(space, views...); }).replay();
    });
    EXPECT_TRUE(same(replayed.w, queued.w) && same(replayed.r, queued.r));
  }
}

TEST_F(Streams, ACallOnOneInstanceFinishesWhileAnotherIsBusy) {
  const Device busy = new_instance();
  const Workload<Device> behind_the_gate(2);
  Options portable;
  portable.tensor_cores = false;
  {
    const Gate gate(busy);
    behind_the_gate.run(busy);
    workload.run(space);
    workload.run(space, portable);
    multiply_large(space);
    space.fence();
    EXPECT_TRUE(gate.is_closed());
  }
  workload.expect_runs(2);
  behind_the_gate.expect_runs(1);
}

TEST_F(Streams, AGraphStaysValidAfterLargerCalls) {
  const Graph graph(space, [&] { workload.run(space); });
  workload.expect_runs(0);
  graph.replay();
  multiply_large(space);
  graph.replay();
  multiply_large(Device());
  graph.replay();
  workload.expect_runs(3);
}

TEST_F(Streams, WithTheCallersWorkspaceAGraphHasOnlyKernels) {
  const Kokkos::View<char*> memory("workspace", max_workspace_bytes);
  Options options;
  options.workspace = memory.data();
  options.workspace_bytes = memory.size();
  Kokkos::fence();
  const Graph graph(space, [&] { workload.run(space, options); });
  EXPECT_TRUE(graph.has_only_kernels());
  graph.replay();
  workload.expect_runs(1);
}

TEST_F(Streams, ALargeFloatProductAddsNoAllocationToAGraph) {
  const Kokkos::View<float**> a("a", 4096, 512), c("c", 4096, 4096);
  const Kokkos::View<char*> memory("workspace", max_workspace_bytes);
  Options own;
  own.workspace = memory.data();
  own.workspace_bytes = memory.size();
  Kokkos::deep_copy(a, 2);
  for (const Options& options : {Options(), own}) {
    Kokkos::deep_copy(c, 0);
    const Graph graph(space, [&] { gemm(space, "N", "T", 1, a, a, 0, c, options); });
    EXPECT_TRUE(graph.has_only_kernels());
    graph.replay();
    float corner = 0;
    Kokkos::deep_copy(corner, Kokkos::subview(c, 4095, 4095));
    EXPECT_EQ(corner, 2048);
  }
}

TEST_F(Streams, ABudgetAddsNoAllocationToAGraph) {
  const LargeDoubleProduct product;
  const Kokkos::View<char*> memory("workspace", product.options.workspace_budget);
  Options own;
  own.workspace = memory.data();
  own.workspace_bytes = memory.size();
  for (const Options& options : {product.options, own}) {
    Kokkos::fence();
    const Graph graph(space, [&] { product.run(space, options); });
    EXPECT_TRUE(graph.has_only_kernels());
    graph.replay();
    product.expect_and_clear_result();
  }
}

TEST_F(Streams, ACallLeavesAnotherThreadsCaptureValid) {
  const Device captured = new_instance();
  const Workload<Device> recorded(2);
  const Graph graph(captured, [&] {
    std::thread([&] {
      workload.run(space);
      multiply_large(space);
    }).join();
    recorded.run(captured);
  });
  graph.replay();
  workload.expect_runs(1);
  recorded.expect_runs(1);
}

TEST(OtherGpus, DeviceMemoryIsForeignToAnyOtherDevice) {
  const Kokkos::View<float*> on_device("on device", 1);
  const Kokkos::View<float*, Kokkos::CudaHostPinnedSpace> pinned("pinned", 1);
  const int own = Device().cuda_device();
  int absent = 0;
  cudaGetDeviceCount(&absent);
  EXPECT_EQ(detail::foreign_gpu(own, on_device.data()), std::nullopt);
  EXPECT_EQ(detail::foreign_gpu(absent, on_device.data()), own);
  EXPECT_EQ(detail::foreign_gpu(absent, pinned.data()), std::nullopt);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST(OtherGpus, TheirOperandsAndWorkspaceAreRefused) {
  int count = 0;
  cudaGetDeviceCount(&count);
  if (count < 2) GTEST_SKIP() << "this process sees one GPU";
  const int own = Device().cuda_device();
  const int other = (own + 1) % count;
  Options options;
  options.workspace_bytes = max_workspace_bytes;
  cudaSetDevice(other);
  ASSERT_EQ(cudaMalloc(&options.workspace, max_workspace_bytes), cudaSuccess);
  cudaSetDevice(own);
  using View = Kokkos::View<float**>;
  const View far(static_cast<float*>(options.workspace), 100000, 4);
  const View near("near", 100000, 4);
  const View C("C", 4, 4);
  const std::string there = " is on GPU " + std::to_string(other);
  EXPECT_TRUE(throws<Error>([&] { gemm("T", "N", 1, near, far, 0, C); }, {"B" + there}));
  EXPECT_TRUE(throws<Error>([&] { gemm("N", "N", 1, near, C, 0, far); }, {"C" + there}));
  EXPECT_TRUE(throws<Error>([&] { gemm("T", "N", 1, near, near, 0, C, options); },
                            {"the workspace" + there}));
  cudaFree(options.workspace);
}

// These read the whole device's free memory, so they need it to themselves.
using DeviceMemory = Streams;

TEST_F(DeviceMemory, RepeatedCallsTakeNoMore) {
  multiply_large(space);
  const Index before = free_bytes();
  for (int run = 0; run < 100; ++run) multiply_large(space);
  EXPECT_EQ(free_bytes(), before);
}

TEST_F(DeviceMemory, ABudgetThatCannotBeHadIsNoError) {
  const LargeDoubleProduct product;
  const Kokkos::View<char*> ballast(Kokkos::view_alloc(Kokkos::WithoutInitializing, "ballast"),
                                    free_bytes() - (Index{200} << 20));
  product.run(space, product.options);
  product.expect_and_clear_result();
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST_F(DeviceMemory, WorkspaceDoesNotPileUpAsInstancesComeAndGo) {
  ASSERT_GT(explain("T", "N", tall, tall, square).workspace_bytes, 1 << 20);
  const Index before = free_bytes();
  for (int i = 0; i < 200; ++i) {
    const Device passing = new_instance();
    multiply_large(passing);
    passing.fence();
  }
  EXPECT_LT(before - free_bytes(), 64 << 20);
}

#else

TEST(Streams, NeedCuda) { GTEST_SKIP() << "streams, graphs and device memory are tested on CUDA"; }

#endif

}  // namespace
}  // namespace oblong::test
