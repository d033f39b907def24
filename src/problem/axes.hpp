// Turns the many indices of tensors into the few that a kernel has.
#pragma once

#include "problem/grid.hpp"

namespace oblong::detail {

/// An index of two arrays, with its stride in each.
struct Pair {
  Index extent = 1, input = 0, output = 0;
};

/// What is left once indices that continue one another in both arrays are one.
struct Levels {
  /// For the kernel. The inner one has the smaller stride in the input.
  Pair inner, outer;
  /// For the host to loop over, so the shortest.
  PerIndex<Pair> rest;
};

/// No extent is 0.
Levels levels_of(const PerIndex<Pair>& indices);

/// For lines that all meet one matrix of `shared` elements: `inner` is then the lines, and `outer`
/// the batch.
Levels lines_and_batch(const PerIndex<Pair>& indices, double shared);

}  // namespace oblong::detail
