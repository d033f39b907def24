// Builds HTML and SVG.
#pragma once

#include <initializer_list>
#include <string>
#include <utility>

namespace oblong::bench {

/// Everything that comes from a file or from the machine passes through this.
inline std::string escaped(const std::string& text) {
  std::string safe;
  for (const char c : text) {
    const bool special = c == '&' || c == '<' || c == '>' || c == '"' || c == '\'';
    safe += special ? "&#" + std::to_string(c) + ";" : std::string(1, c);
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
