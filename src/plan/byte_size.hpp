// Reads a number of bytes as people write it.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace oblong::detail {

/// What an error says that a size must be.
inline constexpr const char* byte_size_forms = "a size such as 4G, 1.5GiB, 512M or 1048576";

inline std::string_view without_outer_blanks(std::string_view text) {
  constexpr const char* blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// G, GB, Gi and GiB are all 2^30, in either case. No unit is 1.
inline std::optional<std::size_t> bytes_in_unit(std::string_view unit) {
  std::string word(unit);
  for (char& c : word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (word.empty() || word == "b") return 1;
  const std::size_t place = std::string_view("kmgt").find(word.front());
  const std::string rest = word.substr(1);
  const bool known_rest = rest.empty() || rest == "b" || rest == "i" || rest == "ib";
  if (place == std::string_view::npos || !known_rest) return {};
  return std::size_t{1024} << (10 * place);
}

/// Rounded down to whole bytes. Empty if the text is no size, or too large a one.
inline std::optional<std::size_t> parse_byte_size(std::string_view text) {
  text = without_outer_blanks(text);
  const auto take_digits = [&text] {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
  };
  const std::string_view whole = take_digits();
  const bool has_comma = text.substr(0, 1) == ",";
  const bool has_fraction = has_comma || text.substr(0, 1) == ".";
  if (has_fraction) text.remove_prefix(1);
  const std::string_view fraction = take_digits();
  const std::optional<std::size_t> unit = bytes_in_unit(without_outer_blanks(text));
  if (!unit || (has_fraction ? fraction : whole).empty()) return {};
  // In 1,500M and in 4.000 the mark may group thousands.
  if ((has_comma && fraction.size() == 3) || (has_fraction && *unit == 1)) return {};

  const std::size_t most_units = std::numeric_limits<std::size_t>::max() / *unit;
  const auto value_of = [](char digit) { return static_cast<std::size_t>(digit - '0'); };
  std::size_t units = 0;
  for (const char digit : whole) {
    if (units > (most_units - value_of(digit)) / 10) return {};
    units = 10 * units + value_of(digit);
  }
  std::size_t rest = 0;
  for (auto digit = fraction.rbegin(); digit != fraction.rend(); ++digit)
    rest = (rest + value_of(*digit) * *unit) / 10;
  return units * *unit + rest;
}

}  // namespace oblong::detail
