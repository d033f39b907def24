// Threads, instances and what Kokkos Tools see, on every back end.
#include <set>
#include <thread>

#include "runtime/each_kernel.hpp"
#include "support/workload.hpp"

namespace oblong::test {
namespace {

namespace tools = Kokkos::Tools::Experimental;

// From four threads, each on the instance that `make` gives it. Under CTest these are the process's
// first calls.
template <class Space, class Make>
void expect_safe_from_threads(const Make& make) {
  constexpr int runs = 5;
  std::vector<std::pair<Space, Workload<Space>>> jobs;
  for (int i = 1; i <= 4; ++i) jobs.emplace_back(make(), i);
  std::vector<std::thread> threads;
  threads.reserve(jobs.size());
  for (const auto& job : jobs) {
    threads.emplace_back([&job] {
      for (int run = 0; run < runs; ++run) job.second.run(job.first);
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const auto& job : jobs) job.second.expect_runs(runs);
}

TEST(Threads, ShareSerial) {
#ifdef KOKKOS_ENABLE_SERIAL
  expect_safe_from_threads<Kokkos::Serial>([] { return Kokkos::Serial(); });
#else
  GTEST_SKIP() << "this Kokkos has no Serial";
#endif
}

TEST(Threads, ShareTheDefaultInstanceOrHaveTheirOwn) {
#if defined(KOKKOS_ENABLE_CUDA) || (defined(KOKKOS_ENABLE_OPENMP) && KOKKOS_VERSION >= 40400)
  expect_safe_from_threads<Device>(
      [] { return Kokkos::Experimental::partition_space(Device(), std::vector{1})[0]; });
  expect_safe_from_threads<Device>([] { return Device(); });
#else
  GTEST_SKIP() << "this back end has one instance, or lets only one thread launch";
#endif
}

TEST(Threads, InsideAnOpenMpRegionEachRunsItsOwnCalls) {
#ifdef KOKKOS_ENABLE_OPENMP
  using Space = Kokkos::OpenMP;
  const std::vector<Workload<Space>> workloads{Workload<Space>(1), Workload<Space>(2),
                                               Workload<Space>(3)};
  const auto A = view_of<int, Space>(filled(2, 5000, 1));
  const std::vector sums{view_of<int, Space>(Matrix(2, 2)), view_of<int, Space>(Matrix(2, 2)),
                         view_of<int, Space>(Matrix(2, 2))};
#pragma omp parallel for num_threads(3)
  for (int i = 0; i < 3; ++i) {
    workloads[i].run(Space());
    gemm("N", "T", i, A, A, 0, sums[i]);
  }
  for (int i = 0; i < 3; ++i) {
    workloads[i].expect_runs(1);
    EXPECT_TRUE(same(to_matrix(sums[i]), filled(2, 2, 5000 * i)));
  }
#else
  GTEST_SKIP() << "this Kokkos has no OpenMP";
#endif
}

TEST(Threads, TheirNumberChangesNoBit) {
#ifdef KOKKOS_ENABLE_SERIAL
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): static in Kokkos 3 only
  if (Host().concurrency() == 1) GTEST_SKIP() << "the host back end has one thread";
  for (const Index k : {20, 300, 30000}) {
    const auto A = view_of<float, Host>(uniform(70, k, -1, 1));
    const auto one = view_of<float, Host>(Matrix(70, 70));
    const auto many = view_of<float, Host>(Matrix(70, 70));
    gemm(Kokkos::Serial(), "N", "T", 1, A, A, 0, one);
    gemm(Host(), "N", "T", 1, A, A, 0, many);
    EXPECT_TRUE(same(to_matrix(many), to_matrix(one)));
  }
#else
  GTEST_SKIP() << "this Kokkos has no Serial to compare with";
#endif
}

std::set<std::string> labels;

TEST(Tools, SeeEveryKernelUnderOblongsName) {
  const Workload<Device> workload;
  const auto A = view_of<int>(Matrix(2, 5000));
  const auto C = to_view(Matrix(2, 2));
  const auto V = to_view(Matrix(500000, 2));
  const auto W = to_view(Matrix(2000000, 4));
  const auto G = to_view(Matrix(4, 4));
  const Kokkos::View<float***, Kokkos::LayoutLeft> X("X", 10000, 9, 9);
  const Kokkos::View<float***, Kokkos::LayoutLeft> Y("Y", 10000, 9, 9);
  tools::set_begin_parallel_for_callback(
      [](const char* label, std::uint32_t, std::uint64_t*) { labels.insert(label); });
  workload.run(Device());
  Options portable;
  portable.tensor_cores = false;
  workload.run(Device(), portable);
  gemm("T", "N", 1, W, W, 0, G, portable);
  gemm("N", "T", 1, A, A, 0, C);
  multiply_in_place("N", 1, V, C);
  batched_gemm("N", "N", 1, X, X, 0, Y);
  gemm("N", "T", 0, C, C, 0, Kokkos::View<float**>(reinterpret_cast<float*>(A.data()), 2, 2));
  tools::set_begin_parallel_for_callback(nullptr);
  for (const std::string& label : labels) EXPECT_EQ(label.rfind("oblong::", 0), 0U) << label;
  for (const std::string name : {"generic", "generic::add_slices", "hand_over", "inner_product",
                                 "inner_product::add_slices", "scale", "small_batch", "update"}) {
    EXPECT_EQ(labels.count("oblong::" + name), 1U) << name;
  }
}

// What prepares a GPU, run on the host too, where AddressSanitizer watches its memory.
TEST(Preparing, LaunchesEveryVariantOfEachScalar) {
  for (const ScalarKind scalar : all_scalars) {
    with_scalar(scalar, [](auto zero) {
      using Scalar = decltype(zero);
      if constexpr (detail::is_compiled(detail::kind_of<Scalar>)) {
        labels.clear();
        tools::set_begin_parallel_for_callback(
            [](const char* label, std::uint32_t, std::uint64_t*) { labels.insert(label); });
        detail::launch_each_kernel<Scalar>(Host());
        tools::set_begin_parallel_for_callback(nullptr);
        EXPECT_EQ(labels, (std::set<std::string>{
                              "oblong::blocked", "oblong::hand_over", "oblong::inner_product",
                              "oblong::large_k::add_slices", "oblong::scale", "oblong::small_batch",
                              "oblong::small_k", "oblong::update"}));
      }
    });
  }
}

std::uint64_t allocated_bytes = 0;

// Bytes, not calls: on CUDA, Kokkos itself reports an allocation of nothing for every team launch.
TEST(Tools, SeeNoAllocationAfterTheFirstOf100EqualCalls) {
  const Workload<Device> workload;
  workload.run(Device());
  tools::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle, const char*, const void*,
                                       std::uint64_t bytes) { allocated_bytes += bytes; });
  for (int run = 1; run < 100; ++run) workload.run(Device());
  const std::uint64_t in_the_loop = allocated_bytes;
  const Kokkos::View<float*> proof_that_the_callback_counts("one", 1);
  tools::set_allocate_data_callback(nullptr);
  EXPECT_EQ(in_the_loop, 0U);
  EXPECT_GT(allocated_bytes, 0U);
  workload.expect_runs(100);
}

}  // namespace
}  // namespace oblong::test
