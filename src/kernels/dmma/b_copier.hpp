// Copies B into shared memory, one chunk of k at a time.
#pragma once

#include "kernels/dmma/b_layouts.hpp"

namespace oblong::detail {

/// One thread's share of the copies. Columns beyond the input tile are left as they are in shared
/// memory, since their sums are never stored.
template <class Scalar, class Layout>
class Copier {
  static constexpr int across = Layout::extent.column, along = Layout::extent.k;
  static constexpr int scalar_bytes = sizeof(Scalar);
  static constexpr int bytes = across * along * scalar_bytes;

 public:
  using Reader = typename Layout::Reader;

  OBLONG_DEVICE Copier(const InputTile<Scalar>& b, int thread)
      : line_stride_(across > 1 ? 1 : b.line_stride), k_stride_(along > 1 ? 1 : b.k_stride) {
    const Spot first = Layout::first_spot(b, thread);
    from_ = b.data + first.column * line_stride_ + first.k * k_stride_;
    first_k_ = first.k;
    columns_left_ = b.lines - first.column;
    to_ = Layout::offset(first);
  }

  /// Starts on the chunk from `k` on, with zeros from `end` on.
  OBLONG_DEVICE void copy_until(std::uint32_t stage, int k, int end) const {
    OBLONG_UNROLL
    for (int i = 0; i < Layout::copies; ++i) {
      const Spot step = Layout::step(i);
      const int inside = end - k - first_k_ - step.k;
      const Scalar* from = source(step) + k * k_stride_;
      const std::uint32_t to = target(stage, step);
      if (step.column >= columns_left_) continue;
      start_copy_if<bytes>(inside >= along, to, from);
      if (inside >= along) continue;
      // A copy can pad itself with zeros, but it still touches the memory beyond the end.
      OBLONG_UNROLL
      for (int j = 0; j < along; ++j) {
        if (j + 1 < along) start_copy_if<scalar_bytes>(j < inside, to + j * scalar_bytes, from + j);
        if (j >= inside) write_shared(to + j * scalar_bytes, AlignedArrayOf<across, Scalar>{});
      }
    }
    commit_copies();
  }

  /// Starts on the next whole chunk, from the first on, if `wanted`.
  OBLONG_DEVICE void copy_next_if(bool wanted, std::uint32_t stage) {
    const int columns_left = wanted ? columns_left_ : 0;
    OBLONG_UNROLL
    for (int i = 0; i < Layout::copies; ++i) {
      const Spot step = Layout::step(i);
      start_copy_if<bytes>(step.column < columns_left, target(stage, step), source(step));
    }
    commit_copies();
    from_ += dmma_chunk_k<Scalar> * k_stride_;
  }

 private:
  [[nodiscard]] OBLONG_DEVICE const Scalar* source(const Spot& step) const {
    return from_ + step.column * line_stride_ + step.k * k_stride_;
  }
  // Within 128 bytes, places are permuted by XOR, so there the offsets combine that way too.
  [[nodiscard]] OBLONG_DEVICE std::uint32_t target(std::uint32_t stage, const Spot& step) const {
    return stage + (to_ ^ Layout::offset(step) % 128) + Layout::offset(step) / 128 * 128;
  }

  const Scalar* from_;
  Index line_stride_, k_stride_;
  int first_k_, columns_left_, to_;
};

/// Calls `use` with the widest copier that lays B out by columns.
template <int N, int Threads, class Scalar, class Use>
OBLONG_DEVICE void with_column_copier(const InputTile<Scalar>& b, int thread, const Use& use) {
  constexpr int unit = unit_k<Scalar>;
  if constexpr (unit > 1) {
    if (has_aligned_units<Scalar>(b))
      return use(Copier<Scalar, ByColumns<Scalar, N, Threads, unit>>(b, thread));
  }
  use(Copier<Scalar, ByColumns<Scalar, N, Threads, 1>>(b, thread));
}

/// Calls `use` with the widest copier that keeps B the way it lies.
template <int N, int Threads, class Scalar, class Use>
OBLONG_DEVICE void with_copier(const InputTile<Scalar>& b, int thread, const Use& use) {
  constexpr int unit = unit_k<Scalar>;
  if (runs_along_k(b)) return with_column_copier<N, Threads>(b, thread, use);
  if constexpr (unit > 1) {
    if (b.line_stride == 1 && has_aligned_arrays<unit>(b.data, b.k_stride | b.lines)) {
      return use(Copier<Scalar, ByRows<Scalar, N, Threads, unit>>(b, thread));
    }
  }
  use(Copier<Scalar, ByRows<Scalar, N, Threads, 1>>(b, thread));
}

}  // namespace oblong::detail
