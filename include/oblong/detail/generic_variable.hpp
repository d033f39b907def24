// Runs a Schedule on the generic kernels.
#pragma once

#include <oblong/detail/generic_tiles.hpp>
#include <oblong/detail/variable.hpp>

namespace oblong::detail {

template <class Sum, class Scalar>
struct GenericVariable {
  using Kernel = Generic<Sum, Scalar, Scalar, Scalar>;
  using Tiles = GenericTiles<Sum, Scalar, Scalar, Scalar>;

  const Entry* entries;
  const Index* team_entries;
  Index tile_teams, threads;
  Sum alpha, beta;
  bool interleaved;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    Index low = team_entries[thread / generic_threads];
    for (Index high = team_entries[thread / generic_threads + 1]; low < high;) {
      const Index middle = (low + high + 1) / 2;
      entries[middle].first_thread <= thread ? low = middle : high = middle - 1;
    }
    kernel_for(entries[low]).multiply(thread - entries[low].first_thread);
  }

  template <class Member, std::enable_if_t<std::is_class_v<Member>, int> = 0>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const Index first = Index{team.league_rank()} * generic_threads;
    if (team.league_rank() < tile_teams) {
      const Entry& entry = entries[team_entries[team.league_rank()]];
      Tiles{kernel_for(entry)}.multiply(
          team, static_cast<int>((first - entry.first_thread) / generic_threads));
    } else if (first + team.team_rank() < threads) {
      (*this)(first + team.team_rank());
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION Kernel kernel_for(const Entry& entry) const {
    Kernel kernel{
        {entry.product, 1, nullptr, GenericWay::squares, 0, 0}, {alpha, beta}, interleaved};
    Index& k = kernel.job.product.shape.k;
    if (alpha == Sum{}) k = 0;
    // Without terms, even an alpha that is NaN must not reach C.
    if (k == 0) kernel.epilogue.alpha = Sum{};
    return kernel;
  }

  template <class Space>
  void launch(const Space& space) const {
    constexpr const char* label = "oblong::variable_batch";
    if constexpr (has_generic_teams<Space, Sum>) {
      launch_generic_teams<Tiles>(label, space,
                                  greater<Index>(ceil_div(threads, generic_threads), 1), *this);
    } else {
      launch_range(label, space, threads, *this);
    }
  }
};

}  // namespace oblong::detail
