// Calls from inside the user's own host kernels.
#include <algorithm>
#include <atomic>

#include "support/workload.hpp"

namespace oblong::test {
namespace {

constexpr int iterations = 3;

// Calls `test` with each pair of host spaces: that of the kernel, and that of the call inside it.
template <class Test>
void for_each_nesting(const Test& test) {
  test(Host(), Host());
#if defined(KOKKOS_ENABLE_SERIAL) && \
    (defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS))
  test(Kokkos::Serial(), Kokkos::Serial());
  test(Kokkos::Serial(), Host());
  test(Host(), Kokkos::Serial());
#endif
}

TEST(InsideAHostKernel, EveryCallIsRightAndLeavesAReductionAlone) {
  for_each_nesting([](auto outer, auto inner) {
    using Inner = decltype(inner);
    const std::vector<Workload<Inner>> workloads{Workload<Inner>(1), Workload<Inner>(2),
                                                 Workload<Inner>(3)};
    int sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::RangePolicy<decltype(outer)>(0, iterations),
        [&](int i, int& partial) {
          partial += 100;
          workloads[i].run(inner);
          partial += i;
        },
        sum);
    EXPECT_EQ(sum, 303);
    for (const auto& workload : workloads) workload.expect_runs(1);
  });
}

// 60 x 60 ones times twos, added to a C of fives that lies in the team's scratch.
template <class Scalar, class Outer, class Inner>
int wrong_elements_in_scratch(int level, const Inner& inner) {
  constexpr int side = 60;
  constexpr int cells = side * side;
  const auto A = view_of<Scalar, Inner>(filled(side, side, 1));
  const auto B = view_of<float, Inner>(filled(side, side, 2));
  using Policy = Kokkos::TeamPolicy<Outer>;
  std::atomic<Index> wrong = 0;
  Kokkos::parallel_for(
      Policy(iterations, 1).set_scratch_size(level, Kokkos::PerTeam(cells * sizeof(float))),
      [&](const typename Policy::member_type& team) {
        auto* c = static_cast<float*>(team.team_scratch(level).get_shmem(cells * sizeof(float)));
        std::fill_n(c, cells, 5);
        gemm(inner, "T", "T", 1, A, B, 1, Kokkos::View<float**, Inner>(c, side, side));
        wrong += cells - std::count(c, c + cells, 125);
      });
  Kokkos::fence();
  return static_cast<int>(wrong);
}

TEST(InsideAHostKernel, ACallLeavesTheTeamsScratchAlone) {
  for_each_nesting([](auto outer, auto inner) {
    for (const int level : {0, 1}) {
      EXPECT_EQ((wrong_elements_in_scratch<float, decltype(outer)>(level, inner)), 0);
      EXPECT_EQ((wrong_elements_in_scratch<int, decltype(outer)>(level, inner)), 0);
    }
  });
}

}  // namespace
}  // namespace oblong::test
