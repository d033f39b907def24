// Times work on the default execution space.
#pragma once

#include <Kokkos_Core.hpp>
#include <type_traits>

#include "measure/interleaved_rounds.hpp"

namespace oblong::bench {

using Space = Kokkos::DefaultExecutionSpace;
inline constexpr bool on_host = std::is_same_v<Space, Kokkos::DefaultHostExecutionSpace>;

Clock device_clock();

/// The seconds of that many calls between two fences, with all that they cost the host.
double time_by_wall(const Call& call, int calls);

/// The median seconds of one call, after a first that is not timed.
double time_alone(const Call& call);

/// By a few calls of each. Empty if there are none.
Call fastest_of(const std::vector<Call>& calls);

}  // namespace oblong::bench
