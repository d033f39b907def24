// Cuts an extent into blocks of about one size.
#pragma once

#include <algorithm>
#include <oblong/detail/problem.hpp>

namespace oblong::detail {

/// The least multiple of `unit` that covers `extent` in as few blocks as `most` does.
constexpr Index even_side(Index extent, Index most, Index unit) {
  return round_up(ceil_div(extent, ceil_div(extent, most)), unit);
}

/// Of the fewest blocks of at most `most` that cover `extent`; if several, rounded up to `unit`.
constexpr Index even_size(Index extent, Index most, Index unit) {
  return std::min(extent, even_side(extent, most, unit));
}

}  // namespace oblong::detail
