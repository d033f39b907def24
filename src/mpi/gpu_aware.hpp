// Which messages go to MPI in a GPU's memory.
#pragma once

#include <cstddef>

namespace oblong::detail {

/// Those of at least this size do, and none unless MPI is GPU-aware.
/// \throws oblong::Error if a variable of the environment that sets this is not valid.
std::size_t least_direct_bytes();

}  // namespace oblong::detail
