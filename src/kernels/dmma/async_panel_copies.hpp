// Moves panels with CUDA's asynchronous copies, 16 bytes at a time where the matrix allows it.
#pragma once

#include "arch/dmma.hpp"
#include "kernels/common/panel_copies.hpp"

namespace oblong::detail {

/// As PlainCopies.
template <int Threads>
class AsyncCopies {
 public:
  template <class Element, class Scalar>
  OBLONG_DEVICE static void start(const GlobalPanel<Element>& from, const Panel<Scalar>& to,
                                  int rank) {
    const Segments segments = segments_of(from, to);
    // Wide copies pass by the L1 cache, and would all queue at a few lines of the L2 cache.
    if (!from.read_by_all && has_units(from.data, segments))
      return start<unit_k<Scalar>>(from.data, to.cells, segments, rank);
    start<1>(from.data, to.cells, segments, rank);
  }

  OBLONG_DEVICE static void wait() {
    commit_copies();
    wait_for_copies<0>();
  }

  template <class Scalar>
  OBLONG_DEVICE static void store(const Panel<Scalar>& from, const GlobalPanel<Scalar>& to,
                                  int rank) {
    const Segments segments = segments_of(to, from);
    if (!has_units(to.data, segments)) return PlainCopies<Threads>::store(from, to, rank);
    for_each_batch<Threads, unit_k<Scalar>, 2>(to.data, segments, rank, [&](const auto& batch) {
      Unit<Scalar> units[2] = {};
      OBLONG_UNROLL
      for (int i = 0; i < 2; ++i) {
        if (batch.has(i)) units[i] = *reinterpret_cast<Unit<Scalar>*>(from.cells + batch.cell(i));
      }
      OBLONG_UNROLL
      for (int i = 0; i < 2; ++i) {
        if (batch.has(i)) stream_array(batch.memory(i), units[i]);
      }
    });
  }

 private:
  template <class Scalar>
  OBLONG_DEVICE static bool has_units(const Scalar* data, const Segments& segments) {
    return unit_k<Scalar> > 1 && segments.stride == 1 &&
           has_aligned_arrays<unit_k<Scalar>>(
               data, segments.segment_stride | segments.length | segments.pitch);
  }

  template <int Width, class Scalar>
  OBLONG_DEVICE static void start(const Scalar* from, Scalar* to, const Segments& segments,
                                  int rank) {
    const std::uint32_t first = shared_address(to);
    for_each_batch<Threads, Width, 4>(from, segments, rank, [&](const auto& batch) {
      OBLONG_UNROLL
      for (int i = 0; i < 4; ++i) {
        start_copy_if<Width * sizeof(Scalar)>(batch.has(i), first + batch.cell(i) * sizeof(Scalar),
                                              batch.memory(i));
      }
    });
  }
};

}  // namespace oblong::detail
