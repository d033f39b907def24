// A team's work as the CPU's main loops take it. They know no Kokkos, so a complex number is two
// reals, and strides count the reals that an operand holds.
#pragma once

#include <oblong/detail/problem.hpp>

#include "kernels/simd/sizes.hpp"

namespace oblong::detail {

template <class Real>
struct Factor {
  Real real, imaginary;
};

template <class Real>
struct SimdWorkTile {
  Input<Real> a, b;
  Output<Real> c;
  int rows, cols, k;
  Factor<Real> alpha, beta;
  /// The columns and the values of k that are taken at a time.
  int block_n = 0, block_k = 0;
  /// Whether C may be an input. That is then copied before C is written, so one block must hold all
  /// of k, and all columns too unless the input is B.
  bool in_place = false;
  /// If not 0, the sums of so many columns are finished in scratch before they go to C. B then has
  /// half of its room, as it has if it is narrow.
  int staged_cols = 0;
  /// Whether to ask the cache for what comes next.
  bool looks_ahead = false;
  /// Only the sums whose row is at most their column plus this need be right.
  Index diagonal = 0;
  /// As in Format.
  bool narrow_a = false, narrow_b = false;
  /// Of the small loop: the products of a batch.
  int matrices = 1;
};

struct alignas(64) SimdScratch {
  /// A block of B, or the lines of dot products that had to be copied.
  char block[largest_simd_block];
  /// Some rows of A, or the totals of dot products.
  char rest[widest_dots * widest_dots * 16 + 64];
};

}  // namespace oblong::detail
