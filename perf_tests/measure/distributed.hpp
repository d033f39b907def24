// oblong's MPI calls, on a shape whose k is one rank's share.
#pragma once

#include <oblong/options.hpp>

#include "measure/interleaved_rounds.hpp"
#include "measure/operands.hpp"
#include "measure/ranks.hpp"

namespace oblong::bench {

/// Every rank has the same operands and alpha is one over their number, so C gets one rank's
/// product, which is known exactly. Empty in a build without MPI.
Call distributed_call(const Operands& operands, const Ranks& group, const Options& options);

/// Gives every rank the slowest one's wall time, so that all make the same number of calls.
Clock clock_of(const Ranks& group);

/// How a GPU's sums reach MPI. Empty on a host back end.
std::string route_to_mpi();

}  // namespace oblong::bench
