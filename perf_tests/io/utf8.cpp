#include "io/utf8.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <system_error>

namespace oblong::bench {

std::string valid_utf8(std::string bytes) {
  if (std::all_of(bytes.begin(), bytes.end(), [](unsigned char c) { return c < 128; }))
    return bytes;
  // Only where the decoder stops matters, and not what it writes.
  iconv_t decoder = iconv_open("UTF-32LE", "UTF-8");
  if (reinterpret_cast<std::intptr_t>(decoder) == -1)
    throw std::system_error(errno, std::generic_category(), "iconv cannot read UTF-8");
  std::string decoded(4 * bytes.size(), '\0');
  std::string text;
  char* next = bytes.data();
  for (std::size_t left = bytes.size(); left > 0; ++next, --left) {
    char* const start = next;
    char* out = decoded.data();
    std::size_t room = decoded.size();
    iconv(decoder, &next, &left, &out, &room);
    text.append(start, next);
    if (left == 0) break;
    text += replacement_character;
  }
  iconv_close(decoder);
  return text;
}

}  // namespace oblong::bench
