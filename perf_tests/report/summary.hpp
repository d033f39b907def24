// What a run's rows come to.
#pragma once

#include <iosfwd>
#include <vector>

#include "measure/result.hpp"

namespace oblong::bench {

/// Geometric, of rows in which the peer ran.
double mean_speedup(const Peer& peer, const std::vector<Result>& rows);

/// For each peer, the mean speed-up. For a long run, the ten worst rows against cuBLAS, or without
/// it against Kokkos Kernels. For rows that count their calls, each contender's total time.
/// For each block call of each suite, the mean and the least speed-up.
/// Over several ranks, the slowest host, and for distributed products how they scale.
/// Rows of different conditions are summed up apart.
void print_summary(std::ostream& out, const std::vector<Result>& results,
                   const Machine& machine = {});

}  // namespace oblong::bench
