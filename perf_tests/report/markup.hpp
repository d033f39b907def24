// Builds HTML and SVG.
#pragma once

#include <initializer_list>
#include <string>
#include <utility>

#include "io/utf8.hpp"

namespace oblong::bench {

/// Everything that comes from a file or from the machine passes through this.
inline std::string escaped(const std::string& text) {
  std::string safe;
  for (const char c : valid_utf8(text)) {
    const bool special = c == '&' || c == '<' || c == '>' || c == '"' || c == '\'';
    const bool control = static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t';
    safe += special ? "&#" + std::to_string(c) + ";" : std::string(1, control ? ' ' : c);
  }
  // Like control codes, U+FFFE and U+FFFF are UTF-8 but not XML.
  for (const char* banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (auto at = safe.find(banned); at != std::string::npos; at = safe.find(banned, at))
      safe.replace(at, 3, replacement_character);
  }
  return safe;
}

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

/// The attributes are text, and the content is markup.
inline std::string element(const std::string& name, Attributes attributes,
                           const std::string& content = "") {
  std::string markup = "<" + name;
  for (const auto& [key, value] : attributes)
    markup.append(" ").append(key).append("=\"").append(escaped(value)) += '"';
  return markup + ">" + content + "</" + name + ">";
}

}  // namespace oblong::bench
