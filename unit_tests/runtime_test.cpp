// Workspace, labels and ordering.
#include <oblong/oblong.hpp>
#include <set>

#include "runtime/launch.hpp"
#include "runtime/workspace.hpp"
#include "support/views.hpp"

namespace oblong::test {
namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Workspace = detail::Workspace<Space>;

TEST(Workspace, IsReusedByTheNextCallButNotByAConcurrentOne) {
  const Space space;
  const void* first = Workspace(space, 1 << 20).data();
  const Workspace second(space, 1 << 20);
  const Workspace third(space, 1 << 20);
  ASSERT_NE(first, nullptr);
  EXPECT_EQ(second.data(), first);
  EXPECT_NE(third.data(), first);
}

TEST(Workspace, WithoutMemoryNothingIsWrittenAndLaterCallsWork) {
  const auto A = to_view(filled(2, 50000, 1));
  const auto C = to_view(filled(2, 2, 7));
  const detail::Input<float> lines{A.data(), 50000, 1, 0};
  const detail::Problem<float> problem{{2, 2, 50000, 1}, lines, lines, {C.data(), 2, 1, 0}, 1, 0};
  detail::Plan plan{detail::Variant::large_k};
  plan.workspace_bytes = Index{1} << 50;
  EXPECT_FALSE(detail::launch(Space(), problem, plan));
  EXPECT_TRUE(same(to_matrix(C), filled(2, 2, 7)));

  gemm("N", "T", 1, A, A, 0, C);
  EXPECT_TRUE(same(to_matrix(C), filled(2, 2, 50000)));
}

std::set<std::string> labels;

TEST(Tools, SeeEveryKernelUnderOblongsName) {
  const auto C = to_view(Matrix(2, 2));
  for (const Index k : {0, 20, 100, 50000}) {
    const auto A = to_view(Matrix(2, k));
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
        [](const char* label, std::uint32_t, std::uint64_t*) { labels.insert(label); });
    gemm("N", "T", 1, A, A, 0, C);
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
  }
  EXPECT_EQ(labels, (std::set<std::string>{"oblong::blocked", "oblong::large_k",
                                           "oblong::large_k::add_slices", "oblong::scale",
                                           "oblong::small_k"}));
}

// Each call reads what the one before it wrote, with no fence between them.
TEST(Instances, KeepTheirOwnOrderAndWorkspace) {
#if KOKKOS_VERSION < 40000
  GTEST_SKIP() << "this Kokkos has one instance of each execution space";
#else
  const auto instances = Kokkos::Experimental::partition_space(
      Space(), std::vector<int>(Space().concurrency() > 1 ? 2 : 1, 1));
  const auto ones = to_view(filled(8, 40000, 1));
  std::vector<Kokkos::View<float**, Kokkos::LayoutRight> > sums;
  for (std::size_t i = 0; i < instances.size(); ++i) sums.push_back(to_view(Matrix(8, 8)));
  const std::vector inputs{ones, to_view(filled(8, 40000, 2))};
  Kokkos::fence();
  for (int round = 0; round < 20; ++round) {
    for (std::size_t i = 0; i < instances.size(); ++i) {
      gemm(instances[i], "N", "T", 1, inputs[i], ones, 1, sums[i]);
    }
  }
  for (std::size_t i = 0; i < instances.size(); ++i) {
    EXPECT_TRUE(same(to_matrix(sums[i]), filled(8, 8, 8e5F * static_cast<float>(i + 1))));
  }
#endif
}

}  // namespace
}  // namespace oblong::test
