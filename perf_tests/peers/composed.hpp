// update_and_project and orthonormalize as a user would compose them from a BLAS and a LAPACK.
#pragma once

#include <functional>

#include "measure/block_operands.hpp"
#include "peers/peers.hpp"

namespace oblong::bench {

struct ColumnMajor {
  void* data;
  int rows, cols, leading;
};

/// In a shape's scalar. None may wait for the device or allocate.
struct Routines {
  using Potrf = std::function<void(bool upper, const ColumnMajor& g, int* info)>;

  std::function<void(char mode_a, char mode_b, double alpha, const ColumnMajor& a,
                     const ColumnMajor& b, double beta, const ColumnMajor& c)>
      gemm;
  /// Factors that triangle in place. `info` is in the device's memory. Empty without a LAPACK.
  Potrf potrf;
  /// X = X T^-1 for an upper triangle T, and X = T^-1 X for a lower one.
  std::function<void(bool upper, const ColumnMajor& t, const ColumnMajor& x)> trsm;
  /// The library that potrf comes from.
  const char* lapack;
};

PeerCall composed(const BlockOperands& operands, const Routines& routines);

}  // namespace oblong::bench
