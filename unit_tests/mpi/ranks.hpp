// What the tests of the MPI calls share. They use EXPECT and never ASSERT, since a rank that left a
// test early would leave the others waiting.
#pragma once

#include <mpi.h>

#include <string>

#include "support/matrix.hpp"

namespace oblong::test {

int own_rank();
int rank_count();
inline int last_rank() { return rank_count() - 1; }

/// This rank's columns of `a`. The slices differ in length, and rank 1 has none.
Matrix own_columns(const Matrix& a);
Matrix adjoint(const Matrix& a, bool conjugate);
/// A C as the calls may take it: `c` on rank 0, and NaN elsewhere.
Matrix on_first_rank(Matrix c);
testing::AssertionResult has_same_bits_on_all_ranks(const Matrix& c);

/// What has passed through MPI's profiling interface.
struct Traffic {
  int collectives = 0;
  /// Of the last reduction that added.
  const void* last_sums = nullptr;
};
inline Traffic traffic;

/// Noted by main, which alone runs before MPI and Kokkos do.
inline std::string error_before_mpi, error_before_kokkos;

}  // namespace oblong::test
