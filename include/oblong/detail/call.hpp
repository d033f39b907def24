// A call's arguments with the View types erased: what the compiled library receives.
#pragma once

#include <cstddef>
#include <string>

namespace oblong::detail {

struct Operand {
  const void* data;
  std::size_t rows, cols, row_stride, col_stride;
  // Reading a label allocates, so it is left until an error needs it.
  const void* view;
  std::string (*label)(const void* view);
};

struct Call {
  const char* name;
  const char *mode_a, *mode_b;
  Operand a, b, c;
  std::size_t scalar_bytes;
};

}  // namespace oblong::detail
