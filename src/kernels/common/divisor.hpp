// Division by a number that the host knows. A GPU takes some twenty instructions for any other.
#pragma once

#include <cstdint>
#include <oblong/detail/problem.hpp>

#include "arch/int8.hpp"

namespace oblong::detail {

/// Divides numbers below 2^15 by a multiplication.
class Divisor {
 public:
  explicit Divisor(int divisor = 1) : divisor_(divisor), factor_((1U << 31) / divisor + 1) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int value() const { return divisor_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int quotient(int x) const {
    return static_cast<int>(high_product(2U * x, factor_));
  }

 private:
  int divisor_;
  std::uint32_t factor_;
};

/// Divides numbers below 2^31 by a multiplication and a shift.
class WideDivisor {
 public:
  explicit WideDivisor(Index divisor = 1) : divisor_(static_cast<unsigned>(divisor)) {
    while (Index{1} << (shift_ - 31) < divisor) ++shift_;
    factor_ = static_cast<std::uint32_t>(ceil_div(Index{1} << shift_, divisor));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION unsigned value() const { return divisor_; }
  KOKKOS_FORCEINLINE_FUNCTION friend unsigned operator/(unsigned x, const WideDivisor& by) {
    return static_cast<unsigned>(std::uint64_t{x} * by.factor_ >> by.shift_);
  }
  KOKKOS_FORCEINLINE_FUNCTION friend unsigned operator%(unsigned x, const WideDivisor& by) {
    return x - x / by * by.divisor_;
  }

 private:
  unsigned divisor_;
  std::uint32_t factor_;
  int shift_ = 31;
};

}  // namespace oblong::detail
