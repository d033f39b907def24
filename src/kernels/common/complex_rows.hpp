// A complex row of A on 16-bit tensor cores. It becomes the two real rows that give the product's
// real and imaginary part, and both conjugations are only signs in them.
#pragma once

#include <cstdint>
#include <oblong/detail/problem.hpp>

#include "arch/bf16.hpp"

namespace oblong::detail {

class ComplexRows {
 public:
  template <class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION explicit ComplexRows(const Problem<Scalar>& problem)
      : real_signs_(problem.a.conjugate == problem.b.conjugate ? second_sign : 0),
        imaginary_signs_((problem.a.conjugate ? first_sign : 0) |
                         (problem.b.conjugate ? second_sign : 0)) {}

  /// `real_row` comes in as a complex number's two parts, in BF16 or FP16.
  OBLONG_DEVICE void expand(std::uint32_t& real_row, std::uint32_t& imaginary_row) const {
    imaginary_row = swapped(real_row) ^ imaginary_signs_;
    real_row ^= real_signs_;
  }

 private:
  static constexpr std::uint32_t first_sign = 1U << 15, second_sign = 1U << 31;
  std::uint32_t real_signs_, imaginary_signs_;
};

}  // namespace oblong::detail
