// A larger real product: four warps sum a quarter of a tile each. Both inputs pass through stages
// of shared memory, element by element, since matrices of any size are seldom aligned.
#pragma once

#include "kernels/common/prefetch.hpp"
#include "kernels/variable/fragments.hpp"
#include "problem/variable_tiles.hpp"

namespace oblong::detail {

inline constexpr int team_tile_threads = 4 * warp_size;

/// Two instructions' worth of k of so many lines. It lies in shared memory the way that it lies in
/// global memory, padded against bank conflicts.
template <class Scalar, int Lines>
class StagedInput {
 public:
  static constexpr int depth = 2 * dmma_step_k<Scalar>;
  static constexpr int along_pitch = depth + 4, across_pitch = Lines + 32 / sizeof(Scalar);
  static constexpr int cells = greater((Lines - 1) * along_pitch + depth, depth* across_pitch);

  /// If `permuted`, each line takes the place that column_in_slot says.
  OBLONG_DEVICE StagedInput(const InputTile<Scalar>& x, bool permuted, int thread)
      : along_k_(runs_along_k(x)) {
    const int line = along_k_ ? thread / depth : thread % Lines;
    const int k = along_k_ ? thread % depth : thread / Lines;
    const int place = permuted ? line / 8 * 8 + line % 4 * 2 + line / 4 % 2 : line;
    from_ = x.data + line * x.line_stride + k * x.k_stride;
    step_ = along_k_ ? line_step * x.line_stride : k_step * x.k_stride;
    onward_ = depth * x.k_stride;
    to_ = place * line_bytes() + k * k_bytes();
    lines_left_ = x.lines - line;
    k_left_ = x.k - k;
  }

  [[nodiscard]] OBLONG_DEVICE int line_bytes() const {
    return (along_k_ ? along_pitch : 1) * sizeof(Scalar);
  }
  [[nodiscard]] OBLONG_DEVICE int k_bytes() const {
    return (along_k_ ? 1 : across_pitch) * sizeof(Scalar);
  }

  /// With zeros beyond the edges.
  OBLONG_DEVICE void start_next(std::uint32_t stage) {
    const int wanted = lesser(lines_left_, k_left_) <= 0 ? 0
                       : along_k_                        ? (lines_left_ + line_step - 1) / line_step
                                                         : (k_left_ + k_step - 1) / k_step;
    const int apart = (along_k_ ? line_step * along_pitch : k_step * across_pitch) * sizeof(Scalar);
    const Scalar* from = from_;
    OBLONG_UNROLL
    for (int i = 0; i < Lines * depth / team_tile_threads; ++i, from = opaque(from + step_))
      start_copy_or_zeros<sizeof(Scalar)>(i < wanted, stage + to_ + i * apart, from);
    from_ += onward_;
    k_left_ -= depth;
  }

 private:
  /// From one of a thread's elements to its next.
  static constexpr int line_step = team_tile_threads / depth, k_step = team_tile_threads / Lines;

  bool along_k_;
  const Scalar* from_;
  Index step_, onward_;
  int to_, lines_left_, k_left_;
};

template <class Scalar>
class TeamTile {
  static constexpr int rows = team_tile_side, cols = team_tile_side;
  static constexpr int stages = sizeof(Scalar) == 4 ? 3 : 2;
  using A = StagedInput<Scalar, rows>;
  using B = StagedInput<Scalar, cols>;
  using Sums = Fragments<Scalar, rows / 2, cols / 2>;

 public:
  struct SharedStorage {
    alignas(16) Scalar cells[stages][A::cells + B::cells];
  };

  template <class Member>
  OBLONG_DEVICE static void multiply(const Member& team, const WorkTile<Scalar>& work) {
    constexpr int stage_bytes = sizeof(SharedStorage) / stages;
    constexpr int b_start = A::cells * sizeof(Scalar);
    const std::uint32_t first = shared_address(&uniform_shared_storage<SharedStorage>(team));
    const int thread = team.team_rank();
    const int lane = lane_of(thread);
    A a(work.a, false, thread);
    B b(work.b, true, thread);
    const auto start_next = [&](int stage, int first_k) {
      if (first_k < work.a.k) {
        a.start_next(first + stage * stage_bytes);
        b.start_next(first + stage * stage_bytes + b_start);
      }
      commit_copies();
    };
    OBLONG_UNROLL
    for (int i = 0; i + 1 < stages; ++i) start_next(i, i * A::depth);

    // The warps share the fragments evenly.
    const int height = half_of(work.c.rows, fragment_rows<Scalar>);
    const int width = half_of(work.c.cols, 8);
    const int row = warp_of(thread) / 2 * height;
    const int col = warp_of(thread) % 2 * width;
    Sums sums(work, lesser(height, work.c.rows - row), lesser(width, work.c.cols - col));
    if (col == 0) prefetch_rows(work.c.from_row(row), height, lane);
    const std::uint32_t own_a = first + (row + lane / 4) * a.line_bytes() + lane % 4 * a.k_bytes();
    const std::uint32_t own_b =
        first + b_start + (col + lane / 4) * b.line_bytes() + lane % 4 * b.k_bytes();
    OBLONG_NO_UNROLL
    for (int k = 0, stage = 0; k < work.a.k;
         k += A::depth, stage = stage + 1 == stages ? 0 : stage + 1) {
      wait_for_copies<stages - 2>();
      team.team_barrier();
      start_next(stage == 0 ? stages - 1 : stage - 1, k + (stages - 1) * A::depth);
      OBLONG_UNROLL
      for (int done = 0; done < A::depth; done += Sums::step_k) {
        if (k + done >= work.a.k) break;
        typename Sums::Elements of_a[Sums::lines_down];
        typename Sums::Elements of_b[Sums::lines_across];
        read(of_a, a, own_a + stage * stage_bytes, done);
        read(of_b, b, own_b + stage * stage_bytes, done);
        sums.add(of_a, of_b);
      }
    }
    sums.finish(work.c, work.c.data + row * work.c.row_stride + col * work.c.col_stride, lane);
  }

 private:
  OBLONG_DEVICE static int half_of(int extent, int unit) {
    return (extent + 2 * unit - 1) / (2 * unit) * unit;
  }

  template <int Lines, class Input>
  OBLONG_DEVICE static void read(typename Sums::Elements (&to)[Lines], const Input& x,
                                 std::uint32_t own, int k) {
    OBLONG_UNROLL
    for (int i = 0; i < Lines * Sums::per_step; ++i) {
      to[i / Sums::per_step][i % Sums::per_step] =
          read_shared<Scalar>(own + i / Sums::per_step * 8 * x.line_bytes() +
                              (k + i % Sums::per_step * 4) * x.k_bytes());
    }
  }
};

}  // namespace oblong::detail
