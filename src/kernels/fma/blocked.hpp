// The general variant: each tile of C is summed over k by one team.
#pragma once

#include "kernels/common/fma_loop.hpp"
#include "kernels/common/launch.hpp"
#include "kernels/fma/sizes.hpp"

namespace oblong::detail {

template <class Size>
struct Blocked {
  using Loop = typename Size::Loop;
  using SharedStorage = typename Loop::SharedStorage;
  static constexpr int threads = Loop::threads;
  static constexpr Resources resources =
      fma_resources(Size::config, kind_of<typename Loop::Scalar>, false);

  TileScheduler<typename Loop::Scalar> scheduler;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    Loop::multiply(WholeTeam<Member>{team}, shared_storage<SharedStorage>(team),
                   scheduler.work_tile(team.league_rank()));
  }
};

}  // namespace oblong::detail
