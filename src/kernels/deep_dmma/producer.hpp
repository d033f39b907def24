// The warps that copy one operand into the ring. A chunk of it is some contiguous runs.
// Neighbouring threads take neighbours in a run, and together they sweep down the runs.
//
// A lone warp takes about five cycles for an instruction, and more for a branch. So each copies one
// operand only, and all that can be is worked out by the host, or once by each thread.
#pragma once

#include "arch/async_copy.hpp"
#include "kernels/deep_dmma/jobs.hpp"
#include "kernels/deep_dmma/ring.hpp"
#include "problem/even_size.hpp"

namespace oblong::detail {

template <class Scalar>
class Producer {
  static constexpr int step = dmma_fragment(kind_of<Scalar>).k;
  static constexpr int scalar_bytes = sizeof(Scalar);

 public:
  /// The `threads` share out a job's matrices, unless the operand is the same for all of them.
  Producer(Side side, const Problem<Scalar>& problem, const Tile& tile, const RingLayout& ring,
           int matrices, int threads)
      : side_(side),
        input_(side == Side::a ? problem.a : problem.b),
        layout_(side == Side::a ? ring.a : ring.b),
        start_in_stage_(side == Side::a ? 0 : ring.a.bytes),
        threads_per_matrix_(threads / (layout_.matrix_pitch == 0 ? 1 : matrices)),
        along_stride_(layout_.along_k ? input_.k_stride : input_.line_stride),
        run_stride_(layout_.along_k ? input_.line_stride : input_.k_stride) {
    const Index lines = side == Side::a ? problem.shape.m : problem.shape.n;
    const bool aligned =
        (run_stride_ | input_.batch_stride | (layout_.along_k ? problem.shape.k : lines)) % 2 ==
            0 &&
        reinterpret_cast<std::uintptr_t>(input_.data) % 16 == 0;
    width_ = along_stride_ == 1 && aligned ? unit_k<Scalar> : 1;
    const Index run =
        layout_.along_k ? tile.k : lesser<Index>(lines, side == Side::a ? tile.m : tile.n);
    const auto lanes = static_cast<int>(even_side(run / width_, threads_per_matrix_.value(), 1));
    const int runs = static_cast<int>(threads_per_matrix_.value()) / lanes;
    lanes_ = WideDivisor(lanes);
    down_ = {runs, runs * layout_.pitch, runs * run_stride_ * scalar_bytes};
    along_ = {lanes * width_, lanes * width_ * scalar_bytes,
              lanes * width_ * along_stride_ * scalar_bytes};
  }

  /// `finish_job(job, number)` follows the last copy of each job.
  template <class Member, class FinishJob>
  OBLONG_DEVICE void produce(const Member& team, const DeepJobs<Scalar>& jobs, RingCursor& cursor,
                             unsigned thread, const FinishJob& finish_job) const {
    const auto matrix = static_cast<int>(thread / threads_per_matrix_);
    const auto along = static_cast<int>(thread % threads_per_matrix_ % lanes_) * width_;
    const auto run = static_cast<int>(thread % threads_per_matrix_ / lanes_);
    const Scalar* first = input_.data + run * run_stride_ + along * along_stride_;
    const int target = start_in_stage_ + matrix * layout_.matrix_pitch + run * layout_.pitch +
                       along * scalar_bytes;
    const int count = jobs.count();
    const int depth = jobs.tile().k;
    OBLONG_NO_UNROLL
    for (int number = team.league_rank(); number < count;
         number = jobs.next(number, team.league_size())) {
      const Job job = jobs.job(number, matrix);
      const int lines = run >= down_.count ? 0 : side_ == Side::a ? job.rows : job.cols;
      const Scalar* from = first + job.batch * input_.batch_stride + job.first_k * input_.k_stride +
                           (side_ == Side::a ? job.row : job.col) * input_.line_stride;
      Left left = left_of(lines, depth, along, run);
      if (number == team.league_rank()) wait_for_earlier_kernels();
      OBLONG_NO_UNROLL
      for (int k = job.k; k > 0; k -= depth, from += depth * input_.k_stride) {
        if (k < depth) left = left_of(lines, k, along, run);
        const std::uint32_t to = cursor.wait_until_empty() + target;
        if (unit_k < Scalar >> 1 && width_ == 1) {
          start_chunk<scalar_bytes>(reinterpret_cast<const char*>(from), to, left);
        } else {
          start_chunk<16>(reinterpret_cast<const char*>(from), to, left);
        }
        cursor.leave_filled();
      }
      finish_job(job, number);
    }
  }

 private:
  /// From one of a thread's copies to the next: elements or runs, and bytes.
  struct Step {
    int count, target;
    Index source;
  };

  /// What lies ahead of a thread in a chunk. Zeros follow the values, up to a whole instruction.
  /// Lines beyond the tile stay as they are, since their sums are never stored.
  struct Left {
    int along, padded_along, runs, padded_runs;
    /// Whether no thread has zeros to write.
    bool is_whole;
  };

  [[nodiscard]] OBLONG_DEVICE Left left_of(int lines, int k, int along, int run) const {
    const int padded_k = (k + step - 1) & -step;
    return layout_.along_k
               ? Left{k - along, padded_k - along, lines - run, lines - run, k == padded_k}
               : Left{lines - along, lines - along, k - run, padded_k - run, k == padded_k};
  }

  template <int Bytes>
  OBLONG_DEVICE void start_chunk(const char* from, std::uint32_t to, const Left& left) const {
    int along = 0;
    OBLONG_NO_UNROLL
    do {
      sweep<Bytes>(from, to, along < left.along ? left.runs : 0,
                   along < left.padded_along ? left.padded_runs : 0, left.is_whole);
      from += along_.source;
      to += along_.target;
      along += along_.count;
    } while (along < left.padded_along);
  }

  // Of the next `runs`, the first `wanted` are copied, and the others are zeros.
  template <int Bytes>
  OBLONG_DEVICE void sweep(const char* from, std::uint32_t to, int wanted, int runs,
                           bool is_whole) const {
    int run = 0;
    if (is_whole) {
      OBLONG_NO_UNROLL
      for (; run + 7 * down_.count < runs; run += 8 * down_.count) {
        OBLONG_UNROLL
        for (int i = 0; i < 8; ++i, from += down_.source, to += down_.target)
          start_copy_if<Bytes>(true, to, from = opaque(from));
      }
    }
    OBLONG_NO_UNROLL
    while (run < runs) {
      OBLONG_UNROLL
      for (int i = 0; i < 4; ++i, run += down_.count, from += down_.source, to += down_.target)
        start_copy_or_zeros_if<Bytes>(run < runs, run < wanted, to, from = opaque(from));
    }
  }

  Side side_;
  Input<Scalar> input_;
  ChunkLayout layout_;
  int start_in_stage_;
  WideDivisor threads_per_matrix_;
  Index along_stride_, run_stride_;
  /// The elements of a copy, and the threads along a run.
  int width_;
  WideDivisor lanes_;
  Step down_, along_;
};

}  // namespace oblong::detail
