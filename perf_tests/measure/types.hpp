// The element types that a shape's `type` names: one for all operands, or those of A, B and C.
#pragma once

#include <oblong/detail/scalar_kind.hpp>
#include <string>

namespace oblong::bench {

using detail::Kinds;
using detail::ScalarKind;

/// In any case, and "float" for an empty cell. Three equal names become one.
/// \throws std::invalid_argument, naming the column and the value.
std::string parse_type(const std::string& cell);

/// Of what parse_type returns.
Kinds kinds_in(const std::string& type);

constexpr bool is_16_bit(ScalarKind kind) {
  return kind == ScalarKind::float16 || kind == ScalarKind::bfloat16;
}

constexpr int element_bytes(ScalarKind kind) {
  return is_16_bit(kind) ? 2 : detail::bytes_of(kind);
}

constexpr double unit_roundoff(ScalarKind kind) {
  if (is_16_bit(kind)) return kind == ScalarKind::float16 ? 0x1p-11 : 0x1p-8;
  return detail::is_single_kind(kind) ? 0x1p-24 : 0x1p-53;
}

}  // namespace oblong::bench
