// One instruction of the FP64 tensor cores, on real or complex operands.
#pragma once

#include "arch/dmma.hpp"
#include "kernels/common/mma_epilogue.hpp"

namespace oblong::detail {

/// A lane's two slots of k in one line: two real values, or the parts of a complex one.
struct Slots {
  double first, second;
};

/// A lane's slots in the rows of one instruction.
template <class Scalar>
struct RowSlots {
  Slots rows[2 / reals_in<Scalar>];
};

/// A complex row becomes the two real ones that give the product's real and imaginary part, and
/// both conjugations are only signs in them.
template <class Scalar>
class DmmaStep {
 public:
  OBLONG_DEVICE DmmaStep(bool conjugate_rows, bool conjugate_columns)
      : flip_a_(conjugate_rows ? sign_bit : 0), flip_b_(conjugate_columns ? sign_bit : 0) {}

  /// Adds to four sums.
  OBLONG_DEVICE void add(double* sums, const RowSlots<Scalar>& a, const Slots& b) const {
    const Slots& row = a.rows[0];
    if constexpr (is_complex<Scalar>) {
      dmma(sums,
           {row.first, with_flipped_sign(row.second, flip_a_),
            with_flipped_sign(row.second, flip_a_ ^ flip_b_ ^ sign_bit),
            with_flipped_sign(row.first, flip_b_)},
           b.first, b.second);
    } else {
      dmma(sums, {row.first, a.rows[1].first, row.second, a.rows[1].second}, b.first, b.second);
    }
  }

 private:
  static constexpr std::uint32_t sign_bit = 1U << 31;
  std::uint32_t flip_a_, flip_b_;
};

}  // namespace oblong::detail
