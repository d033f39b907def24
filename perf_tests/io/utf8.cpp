#include "io/utf8.hpp"

#include <iconv.h>

#include <cstdint>
#include <stdexcept>

namespace oblong::bench {

std::string valid_utf8(std::string bytes) {
  static auto* const decoder = iconv_open("UTF-32LE", "UTF-8");
  if (reinterpret_cast<std::intptr_t>(decoder) == -1)
    throw std::runtime_error("the C library's iconv cannot read UTF-8");
  // Only where the decoder stops matters, and not what it writes.
  std::string decoded(4 * bytes.size(), '\0');
  char* out = decoded.data();
  std::size_t room = decoded.size();
  std::string text;
  char* next = bytes.data();
  for (std::size_t left = bytes.size();; ++next, --left) {
    char* const start = next;
    iconv(decoder, &next, &left, &out, &room);
    text.append(start, next);
    if (left == 0) return text;
    text += replacement_character;
  }
}

}  // namespace oblong::bench
