// Cuts an extent into blocks of about one size.
#pragma once

#include <algorithm>
#include <oblong/detail/problem.hpp>

namespace oblong::detail {

/// Of the fewest blocks of at most `most` that cover `extent`; if several, rounded up to `unit`.
constexpr Index even_size(Index extent, Index most, Index unit) {
  return std::min(extent, round_up(ceil_div(extent, ceil_div(extent, most)), unit));
}

}  // namespace oblong::detail
