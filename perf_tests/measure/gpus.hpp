// Which GPU a rank runs on.
#pragma once

#include <string>
#include <vector>

#include "measure/ranks.hpp"

namespace oblong::bench {

/// Before Kokkos starts: adds an argument that gives this rank its GPU, unless the user has chosen.
void bind_gpu(const Ranks& ranks, std::vector<std::string>& kokkos_arguments);

/// How many ranks use this one's GPU or, on a host back end, its host. Collective.
int count_sharers(const Ranks& ranks);

}  // namespace oblong::bench
