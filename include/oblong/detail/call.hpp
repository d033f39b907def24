// A call's arguments with the View types erased: what the compiled library receives.
#pragma once

#include <cstddef>
#include <oblong/detail/scalar_kind.hpp>
#include <string>

namespace oblong::detail {

struct Operand {
  const void* data;
  std::size_t rows, cols, row_stride, col_stride;
  std::size_t element_bytes;
  // Reading a label allocates, so it is left until an error needs it.
  const void* view;
  std::string (*label)(const void* view);
};

struct Call {
  const char* name;
  const char *mode_a, *mode_b;
  Operand a, b, c;
  /// `other` unless all three operands hold the same tuned scalar.
  ScalarKind scalar;
  /// Whether the call goes to the generic kernel.
  bool generic;
  /// Of one partial sum in workspace, or 0 if sums cannot be kept in raw memory.
  std::size_t sum_bytes;
};

}  // namespace oblong::detail
