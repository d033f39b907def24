// Text from files, paths and the system may be in any encoding, and every output is UTF-8.
#pragma once

#include <algorithm>
#include <string>

namespace oblong::bench {

inline constexpr const char* replacement_character = "\xEF\xBF\xBD";

/// With U+FFFD for each byte that is not part of a UTF-8 character.
std::string valid_utf8(std::string bytes);

inline bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

inline int count_characters(const std::string& text) {
  return static_cast<int>(std::count_if(text.begin(), text.end(), starts_character));
}

}  // namespace oblong::bench
