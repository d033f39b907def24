#include "measure/sides.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <sstream>

#include "io/cells.hpp"

namespace oblong::bench {

std::vector<int> parse_sides(const std::string& cell) {
  constexpr int longest = 4096;
  const auto refuse = [&] {
    reject("sides", cell, "a list such as 5 13 23 or a range such as 4 to 32, from 1 to 4096");
  };
  std::istringstream text(in_lower_case(cell));
  std::vector<int> sides;
  bool is_range = false;
  for (std::string word; text >> word;) {
    if (word == "to" && sides.size() == 1 && !is_range) {
      is_range = true;
      continue;
    }
    if (word.back() == ',') word.pop_back();
    const double side = word.find_first_of(".,") == std::string::npos ? number_in(word) : 0;
    if (!(side >= 1 && side <= longest) || sides.size() == longest) refuse();
    sides.push_back(static_cast<int>(side));
  }
  if (is_range) {
    if (sides.size() != 2 || sides[0] > sides[1]) refuse();
    const int first = sides[0];
    sides.resize(sides[1] - first + 1);
    std::iota(sides.begin(), sides.end(), first);
  }
  std::sort(sides.begin(), sides.end());
  sides.erase(std::unique(sides.begin(), sides.end()), sides.end());
  return sides;
}

std::string text_of(const std::vector<int>& sides) {
  if (sides.size() > 2 && sides.back() - sides.front() + 1 == static_cast<int>(sides.size()))
    return std::to_string(sides.front()) + " to " + std::to_string(sides.back());
  std::string text;
  for (const int side : sides) text += (text.empty() ? "" : " ") + std::to_string(side);
  return text;
}

std::array<std::int64_t, 3> draw_sides(const std::vector<int>& sides, std::int64_t product) {
  // The standard fixes this generator's numbers, so every machine times the same batch.
  static const std::vector<std::uint64_t> draws = [] {
    std::vector<std::uint64_t> all(3 * sides_period);
    std::generate(all.begin(), all.end(), std::mt19937_64());
    return all;
  }();
  const auto side = [&](int index) {
    return std::int64_t{sides[draws[product % sides_period * 3 + index] % sides.size()]};
  };
  return {side(0), side(1), side(2)};
}

}  // namespace oblong::bench
