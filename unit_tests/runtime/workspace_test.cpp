// The library's workspace, and the caller's.
#include "runtime/workspace.hpp"

#include <cmath>

#include "support/throws.hpp"
#include "support/workload.hpp"

namespace oblong::test {
namespace {

TEST(Workspace, IsReusedByTheNextCallButNotByAConcurrentOne) {
  using Workspace = detail::Workspace<Device>;
  const Device space;
  const void* first = Workspace(space, 1 << 20).data();
  const Workspace second(space, 1 << 20);
  const Workspace third(space, 1 << 20);
  ASSERT_NE(first, nullptr);
  EXPECT_EQ(second.data(), first);
  EXPECT_NE(third.data(), first);
}

Options with_workspace(void* data, std::size_t bytes) {
  Options options;
  options.workspace = data;
  options.workspace_bytes = bytes;
  return options;
}

class OwnWorkspace : public testing::Test {
 protected:
  testing::AssertionResult refused(void* data, std::size_t bytes,
                                   std::initializer_list<std::string> parts) {
    auto result =
        throws<Error>([&] { gemm("N", "T", 1, A, A, 0, C, with_workspace(data, bytes)); }, parts);
    EXPECT_TRUE(same(to_matrix(C), filled(6, 6, 7)));
    return result;
  }

  const Kokkos::View<float**, Kokkos::LayoutRight> A = to_view(uniform(6, 50000, -1, 1));
  const Kokkos::View<float**, Kokkos::LayoutRight> C = to_view(filled(6, 6, 7));
  const std::size_t needed = explain("N", "T", A, A, C).workspace_bytes;
  const Index floats = static_cast<Index>(needed / sizeof(float));
  const Kokkos::View<float**, Kokkos::LayoutRight> memory = to_view(filled(2, floats, NAN));
};

TEST_F(OwnWorkspace, IsUsedUpToWhatExplainSaysAndChangesNoBit) {
  gemm("N", "T", 1, A, A, 0, C);
  const Matrix pooled = to_matrix(C);
  gemm("N", "T", 1, A, A, 0, C, with_workspace(memory.data(), needed));
  EXPECT_TRUE(same(to_matrix(C), pooled));
  const Matrix after = to_matrix(memory);
  EXPECT_FALSE(std::isnan(after(0, 0).real()));
  for (Index i = 0; i < floats; ++i) ASSERT_TRUE(std::isnan(after(1, i).real()));
}

TEST_F(OwnWorkspace, ASmallerOneGetsAPlanThatStaysWithinIt) {
  gemm("N", "T", 1, A, A, 0, C);
  const Matrix pooled = to_matrix(C);
  for (const std::size_t bytes : {std::size_t{0}, needed / 2, needed - 1}) {
    Kokkos::deep_copy(C, NAN);
    gemm("N", "T", 1, A, A, 0, C, with_workspace(memory.data(), bytes));
    EXPECT_LT(relative_error(to_matrix(C), pooled), 1e-5) << bytes;
    EXPECT_TRUE(std::isnan(to_matrix(memory)(0, static_cast<Index>(bytes / sizeof(float))).real()))
        << bytes;
  }
}

TEST_F(OwnWorkspace, TheLargestServesEveryCall) {
  const Kokkos::View<char*> largest("largest", max_workspace_bytes);
  const Workload<Device> workload;
  workload.run(Device(), with_workspace(largest.data(), largest.size()));
  workload.expect_runs(1);
}

TEST_F(OwnWorkspace, TooSmallForAGramMatrixOrAWideProductInPlaceIsRefused) {
  const auto V = to_view(filled(500, 300, 1));
  const Options options = with_workspace(memory.data(), 64);
  EXPECT_TRUE(throws<Error>([&] { gram("N", 1, A, 0, C, options); }, {"are needed"}));
  EXPECT_TRUE(same(to_matrix(C), filled(6, 6, 7)));
  EXPECT_TRUE(
      throws<Error>([&] { multiply_in_place("N", 1, V, to_view(filled(300, 200, 1)), options); },
                    {"are needed"}));
  EXPECT_TRUE(same(to_matrix(V), filled(500, 300, 1)));
}

TEST_F(OwnWorkspace, AnUnusableOneIsRefused) {
  EXPECT_TRUE(refused(nullptr, needed, {"null pointer"}));
  EXPECT_TRUE(refused(memory.data() + 1, needed, {"not aligned"}));
  EXPECT_TRUE(refused(A.data() + 64, needed, {"shares memory with A"}));
#ifdef KOKKOS_ENABLE_CUDA
  std::vector<double> on_host(needed);
  if (Device().cuda_device_prop().pageableMemoryAccess == 0) {
    EXPECT_TRUE(refused(on_host.data(), needed, {"cannot reach the workspace"}));
  }
#endif
}

}  // namespace
}  // namespace oblong::test
