// What a run's rows come to.
#pragma once

#include <iosfwd>
#include <vector>

#include "result.hpp"

namespace oblong::bench {

/// For each peer, the mean speed-up. For a long run, the ten worst rows against cuBLAS, or without
/// it against Kokkos Kernels. For rows that count their calls, each contender's total time.
void print_summary(std::ostream& out, const std::vector<Result>& results);

}  // namespace oblong::bench
