// How the operands of a tuned kernel are stored, beside the scalar of its sums.
#pragma once

#include <oblong/detail/scalar_kind.hpp>

namespace oblong::detail {

/// `narrow` has half the bytes: float for double, and the real type for a complex one. `unaligned`
/// is the complex scalar itself, aligned only as its parts are.
enum class Format : unsigned char { own, narrow, unaligned, fp16, bf16 };

/// Which of them the build has kernels for: OBLONG_SCALARS.
inline constexpr bool compiles_narrow = OBLONG_COMPILES_MIXED != 0;
inline constexpr bool compiles_half = OBLONG_COMPILES_HALF != 0;

constexpr bool has_narrow(ScalarKind scalar) {
  return compiles_narrow && scalar != ScalarKind::float32;
}

constexpr bool is_16_bit(Format format) { return format == Format::fp16 || format == Format::bf16; }

constexpr int bytes_of(ScalarKind scalar, Format format) {
  return is_16_bit(format) ? 2 : bytes_of(scalar) / (format == Format::narrow ? 2 : 1);
}

/// A Problem's pointers keep the type of the sums whatever the format, and its strides count the
/// stored elements.
struct Formats {
  Format a = Format::own, b = Format::own, c = Format::own;

  constexpr bool operator==(const Formats& other) const {
    return a == other.a && b == other.b && c == other.c;
  }
  [[nodiscard]] constexpr bool are_own() const { return *this == Formats{}; }
  [[nodiscard]] constexpr Formats transposed() const { return {b, a, c}; }
};

inline constexpr Formats narrow_a{Format::narrow};

}  // namespace oblong::detail
