// Numbers as text.
#pragma once

#include <array>
#include <charconv>
#include <cstdio>
#include <string>

namespace oblong::bench {

/// `format` is printf's, for one double.
inline std::string formatted(const char* format, double value) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), format, value);
  return text.data();
}

/// The shortest text that reads back as the same number.
inline std::string exactly(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace oblong::bench
