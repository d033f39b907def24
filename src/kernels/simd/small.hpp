// The CPU's loop for products that fit its first caches, alone or in a batch. It reads its operands
// where they lie, and needs no scratch but the stack.
#pragma once

#include "kernels/simd/interleaved.hpp"
#include "kernels/simd/microkernels.hpp"

namespace oblong::detail::OBLONG_SIMD {

template <class Real, int Parts>
class Small {
  using Micro = Microkernels<Real, Parts>;
  using Job = typename Micro::Job;

 public:
  explicit Small(const SimdWorkTile<Real>& work) : work_(work) {}

  OBLONG_SIMD_INLINE void multiply() const {
    const bool is_plain = work_.c.batch_stride == 0 && work_.k <= small_side &&
                          work_.b.line_stride == Parts && work_.c.col_stride == Parts;
    is_plain ? multiply_plain() : multiply_any();
  }

 private:
  /// The usual case, where every instruction counts.
  OBLONG_SIMD_INLINE void multiply_plain() const {
    Job job{{nullptr, work_.a.line_stride, work_.a.k_stride},
            {nullptr, Parts, work_.b.k_stride},
            work_.k,
            work_.c,
            0,
            {work_, work_.beta},
            {}};
    for (int col = 0; col < work_.cols; col += job.cols) {
      job.cols = width_from(col);
      job.a.data = work_.a.data;
      job.b.data = work_.b.data + col * Parts;
      job.c.data = work_.c.data + col * Parts;
      Micro::run_down(work_.rows, job);
    }
  }

  [[nodiscard]] OBLONG_SIMD_INLINE int width_from(int col) const {
    const int left = work_.cols - col;
    return at_most(left, tile_width(groups_of(Micro::side, left)) * Micro::side);
  }

  __attribute__((noinline)) void multiply_any() const {
    const bool interleaved = work_.a.batch_stride == Parts && work_.b.batch_stride == Parts &&
                             work_.c.batch_stride == Parts;
    const int done = interleaved ? multiply_interleaved<Real, Parts>(work_) : 0;
    // A microkernel takes its tile of several matrices, which stay in the cache for the next one.
    constexpr int cached_reals = 4096 / sizeof(Real);
    const int reals = ((work_.rows + work_.cols) * work_.k + work_.rows * work_.cols) * Parts;
    const int group = reals > cached_reals / 4 || packs() ? 1 : cached_reals / reals;
    for (int first = done; first < work_.matrices; first += group) {
      for (int k = 0; k == 0 || k < work_.k; k += small_side)
        multiply(first, at_most(group, work_.matrices - first), k);
    }
  }

  /// Microkernels of two columns take any strides.
  [[nodiscard]] bool takes_pairs() const {
    return work_.cols <= 4 && (work_.b.line_stride != Parts || work_.c.col_stride != Parts);
  }
  [[nodiscard]] bool packs() const { return work_.b.line_stride != Parts && !takes_pairs(); }

  void multiply(int first, int matrices, int k) const {
    const Input<Real>& a = work_.a;
    const Input<Real>& b = work_.b;
    const Output<Real>& c = work_.c;
    const int depth = at_most(small_side, work_.k - k);
    // Later blocks of k add to what the first has stored.
    const Factor<Real> beta = k == 0 ? work_.beta : Factor<Real>{1, 0};
    Vector<Real> panel[(small_side + 1) * simd_across];
    for (int col = 0, cols = 0; col < work_.cols; col += cols) {
      cols = takes_pairs() ? at_most(2, work_.cols - col) : width_from(col);
      Job job{{a.data + first * a.batch_stride + k * a.k_stride, a.line_stride, a.k_stride},
              {b.data + first * b.batch_stride + k * b.k_stride + col * b.line_stride,
               b.line_stride, b.k_stride},
              depth,
              {c.data + first * c.batch_stride + col * c.col_stride, c.row_stride, c.col_stride, 0},
              cols,
              {work_, beta},
              {matrices, a.batch_stride, b.batch_stride, c.batch_stride}};
      if (packs()) {
        pack_columns<Parts>(job.b, cols, depth, reinterpret_cast<Real*>(panel));
        job.b = {reinterpret_cast<Real*>(panel), Parts, panel_stride<Real>};
      }
      matrices == 1 ? Micro::run_down(work_.rows, job) : run_through_batch(job);
    }
  }

  void run_through_batch(Job& job) const {
    Lookahead nothing;
    for (int left = work_.rows;;) {
      const int rows = tile_height<Parts>(left);
      Micro::run(rows, job, nothing);
      left -= rows;
      if (left == 0) return;
      job.a.data += rows * job.a.line_stride;
      job.c.data += rows * job.c.row_stride;
    }
  }

  const SimdWorkTile<Real>& work_;
};

}  // namespace oblong::detail::OBLONG_SIMD
