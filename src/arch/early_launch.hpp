// Launches for short kernels. On Hopper a launch then gets ready while the kernel before it ends,
// which saves a microsecond or two. Elsewhere these are plain launches.
#pragma once

#include "arch/deep_scratch.hpp"
#include "plan/resources.hpp"

namespace oblong::detail {

template <class Space>
inline constexpr bool launches_early = false;
#if defined(OBLONG_DEEPENS_SCRATCH) && defined(OBLONG_HAS_WGMMA)
template <>
inline constexpr bool launches_early<Kokkos::Cuda> = true;
#endif

/// As launch_teams, with the limits of launch_deep_teams.
template <class Space, class Kernel>
void launch_teams_early(const char* label, const Space& space, int teams, const Kernel& kernel) {
  if constexpr (launches_early<Space>) {
    launch_deep_teams(label, space, teams, kernel);
  } else {
    launch_teams(label, space, teams, kernel);
  }
}

/// A thread for each of `count` numbers.
template <class Body>
struct RangeOfTeams {
  struct SharedStorage {};
  static constexpr int threads = 256;
  static constexpr Resources resources{threads, 16, 1};

  Body body;
  Index count;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const Index number = Index{team.league_rank()} * threads + team.team_rank();
    if (number < count) body(number);
  }
};

/// As launch_range, for a count that is above 0 and fills no more than a league.
template <class Space, class Body>
void launch_range_early(const char* label, const Space& space, Index count, const Body& body) {
  if constexpr (launches_early<Space>) {
    using Kernel = RangeOfTeams<Body>;
    launch_teams_early(label, space, static_cast<int>(ceil_div(count, Kernel::threads)),
                       Kernel{body, count});
  } else {
    launch_range(label, space, count, body);
  }
}

}  // namespace oblong::detail
