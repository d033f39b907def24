// The sides of a batch of different sizes.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace oblong::bench {

/// What each of a product's sides is drawn from: a list such as "5 13 23", or a range such as
/// "4 to 32". The result is sorted, and empty for an empty cell.
/// \throws std::invalid_argument, naming the column and the value.
std::vector<int> parse_sides(const std::string& cell);
std::string text_of(const std::vector<int>& sides);

/// Products repeat after so many, which keeps sums over a batch quick.
inline constexpr std::int64_t sides_period = 4096;

/// The m, n and k of that product.
std::array<std::int64_t, 3> draw_sides(const std::vector<int>& sides, std::int64_t product);

}  // namespace oblong::bench
