// The matrices of update_and_project and orthonormalize, and the check of what a contender left.
#pragma once

#include <Kokkos_Core.hpp>

#include "measure/operands.hpp"

namespace oblong::bench {

/// V is orthonormal, and the columns of [V W] are far from dependent at any size that allows it.
/// An update's R is unitary, so W neither overflows nor underflows however often a call repeats.
class BlockOperands {
 public:
  explicit BlockOperands(const Shape& shape);

  /// With the spare block that a peer's update takes.
  static double bytes_needed(const Shape& shape);

  /// Gives W its first values, and the other outputs ones that no right call leaves.
  void reset() const;

  /// Of one call since reset. Both errors are the larger of two: a column's residual relative to
  /// its old norm, and an element's distance in [V W]^H W from G, or for orthonormalize from [0;
  /// I]. They are infinite for a NaN, a status other than 0, or an R that is no Cholesky factor.
  [[nodiscard]] Errors errors() const;

  Shape shape;
  Stored v, w, c, r;
  /// V in the type that the shape names for it.
  Elements stored_v;
  /// Has rows only for update_and_project.
  Stored g;
  Kokkos::View<int> status;

 private:
  Stored old_w_;
  Kokkos::View<double*> exact_;  // room for either product of the check; see exact_product.hpp
};

}  // namespace oblong::bench
