// Moves strips with CUDA's asynchronous copies, 16 bytes at a time where the matrix allows it.
#pragma once

#include "arch/dmma.hpp"
#include "tile/strip_copies.hpp"

namespace oblong::detail {

/// As PlainCopies.
template <int Threads>
class AsyncCopies {
 public:
  template <class Element, class Scalar>
  OBLONG_DEVICE static void start(const Stretch<Element>& from, const Strip<Scalar>& to, int rank) {
    const Runs runs = runs_of(from, to);
    // Wide copies pass by the multiprocessor's own cache, and would all queue at a few lines of the
    // shared one.
    if (!from.read_by_all && has_units(from.data, runs))
      return start<unit_k<Scalar>>(from.data, to.cells, runs, rank);
    start<1>(from.data, to.cells, runs, rank);
  }

  OBLONG_DEVICE static void wait() {
    commit_copies();
    wait_for_copies<0>();
  }

  template <class Scalar>
  OBLONG_DEVICE static void store(const Strip<Scalar>& from, const Stretch<Scalar>& to, int rank) {
    const Runs runs = runs_of(to, from);
    if (!has_units(to.data, runs)) return PlainCopies<Threads>::store(from, to, rank);
    for_each_batch<Threads, unit_k<Scalar>, 2>(to.data, runs, rank, [&](const auto& batch) {
      Unit<Scalar> units[2] = {};
      OBLONG_UNROLL
      for (int i = 0; i < 2; ++i) {
        if (batch.has(i)) units[i] = *reinterpret_cast<Unit<Scalar>*>(from.cells + batch.cell(i));
      }
      OBLONG_UNROLL
      for (int i = 0; i < 2; ++i) {
        if (batch.has(i)) stream_bundle(batch.memory(i), units[i]);
      }
    });
  }

 private:
  template <class Scalar>
  OBLONG_DEVICE static bool has_units(const Scalar* data, const Runs& runs) {
    return unit_k<Scalar> > 1 && runs.stride == 1 &&
           has_aligned_bundles<unit_k<Scalar>>(data, runs.run_stride | runs.length | runs.pitch);
  }

  template <int Width, class Scalar>
  OBLONG_DEVICE static void start(const Scalar* from, Scalar* to, const Runs& runs, int rank) {
    const std::uint32_t first = scratch_address(to);
    for_each_batch<Threads, Width, 4>(from, runs, rank, [&](const auto& batch) {
      OBLONG_UNROLL
      for (int i = 0; i < 4; ++i) {
        start_copy_if<Width * sizeof(Scalar)>(batch.has(i), first + batch.cell(i) * sizeof(Scalar),
                                              batch.memory(i));
      }
    });
  }
};

}  // namespace oblong::detail
