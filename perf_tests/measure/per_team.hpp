// A kernel as an application would write it: each team multiplies one matrix of a batch.
#pragma once

#include <vector>

#include "measure/interleaved_rounds.hpp"
#include "measure/operands.hpp"

namespace oblong::bench {

template <class Layout, bool BatchLast, class Gemm>
struct PerTeam {
  using Batch = Kokkos::View<double***, Layout>;
  Batch a, b, c;
  double beta;
  Gemm gemm;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& team) const {
    const auto mine = [&](const Batch& x) {
      if constexpr (BatchLast) {
        return Kokkos::subview(x, Kokkos::ALL, Kokkos::ALL, team.league_rank());
      } else {
        return Kokkos::subview(x, team.league_rank(), Kokkos::ALL, Kokkos::ALL);
      }
    };
    gemm(team, mine(a), mine(b), beta, mine(c));
  }
};

/// One call for each team size and vector length that is a power of two and that the back end
/// takes.
template <class Gemm>
std::vector<Call> at_each_team_size(const Operands& operands, const Gemm& gemm,
                                    int longest_vector) {
  std::vector<Call> calls;
  const auto add = [&](auto layout, auto last) {
    using Layout = decltype(layout);
    const auto batch = [&](const Stored& x) { return x.as_batch<double, Layout>(last); };
    const PerTeam<Layout, decltype(last)::value, Gemm> kernel{
        batch(operands.a), batch(operands.b), batch(operands.c), operands.shape.beta, gemm};
    const auto teams = static_cast<int>(operands.shape.batch);
    for (int vector = 1; vector <= longest_vector; vector *= 2) {
      const int most =
          Kokkos::TeamPolicy<>(teams, 1, vector).team_size_max(kernel, Kokkos::ParallelForTag());
      for (int size = 1; size <= most; size *= 2) {
        // Less than a quarter of a GPU's warp takes long, and never wins.
        if (size * vector < 8 && most >= 32) continue;
        calls.emplace_back([=] {
          Kokkos::parallel_for("oblong_bench::per_team", Kokkos::TeamPolicy<>(teams, size, vector),
                               kernel);
        });
      }
    }
  };
  with_layout(operands.shape, [&](auto layout) {
    has_batch_last(operands.shape) ? add(layout, std::true_type()) : add(layout, std::false_type());
  });
  return calls;
}

}  // namespace oblong::bench
