// One warp's sum over k, with both operands from the ring.
#pragma once

#include "kernels/common/dmma_step.hpp"
#include "kernels/deep_dmma/ring.hpp"

namespace oblong::detail {

/// By row of fragments.
using WarpSums = double[most_warp_fragments][4 * most_warp_fragments];

/// The bytes between an operand's values in a stage. They are the same for the whole launch, so
/// they cost the main loop no registers.
struct ChunkSteps {
  ChunkSteps(const ChunkLayout& layout, int scalar_bytes)
      : line(layout.along_k ? layout.pitch : scalar_bytes),
        k(layout.along_k ? scalar_bytes : layout.pitch) {}

  int line, k;
};

template <class Scalar>
class DeepMainLoop {
  static constexpr Tile fragment = dmma_fragment(kind_of<Scalar>);

 public:
  /// `a` and `b` are where the lane's first values lie in a stage.
  struct Offsets {
    int a, b;
  };

  OBLONG_DEVICE DeepMainLoop(const Problem<Scalar>& problem, const ChunkSteps& a,
                             const ChunkSteps& b, int depth, RingCursor& cursor)
      : step_(problem.a.conjugate, problem.b.conjugate),
        a_(a),
        b_(b),
        depth_(depth),
        cursor_(cursor) {}

  /// Of `down` x `across` fragments. A warp with none still keeps pace with the ring.
  template <int Down = most_warp_fragments, int Across = most_warp_fragments>
  OBLONG_DEVICE void multiply(int down, int across, const Offsets& offsets, int k, WarpSums& sums) {
    if constexpr (Down > 1 && Across == most_warp_fragments) {
      if (down < Down) return multiply<Down - 1, Across>(down, across, offsets, k, sums);
    }
    if constexpr (Across > 1) {
      if (across < Across) return multiply<Down, Across - 1>(down, across, offsets, k, sums);
    }
    add<Down, Across>(offsets, k, sums);
  }

 private:
  /// Where a lane's values of eight lines lie in the first step of a stage. These stay in
  /// registers, because each instruction that works one out takes a cycle from the tensor cores.
  class Lines {
   public:
    Lines() = default;
    OBLONG_DEVICE Lines(int offset, int first_line, const ChunkSteps& steps)
        : first_(afresh(offset + first_line * steps.line)), second_(afresh(first_ + 4 * steps.k)) {}

    [[nodiscard]] OBLONG_DEVICE Slots read(std::uint32_t step) const {
      if constexpr (is_complex<Scalar>) {
        const auto value = read_shared<Unit<Scalar>>(step + first_);
        return {value.at[0], value.at[1]};
      } else {
        return {read_shared<double>(step + first_), read_shared<double>(step + second_)};
      }
    }

   private:
    int first_, second_;
  };

  template <int Down, int Across>
  struct Fragments {
    RowSlots<Scalar> rows[Down];
    Slots columns[Across];
  };

  // A step loads the next one's fragments: first, into other registers, or else each in its own
  // place, right after its last use. The last step loads its own again, so it keeps their stage.
  template <int Down, int Across>
  OBLONG_DEVICE void add(const Offsets& offsets, int k, WarpSums& sums) {
    constexpr int halves = fragment.m / 8;
    constexpr int sets = Down * Across <= 9 ? 2 : 1;
    Lines of_a[Down * halves];
    Lines of_b[Across];
    OBLONG_UNROLL
    for (int i = 0; i < Down * halves; ++i) of_a[i] = Lines(offsets.a, 8 * i, a_);
    OBLONG_UNROLL
    for (int j = 0; j < Across; ++j) of_b[j] = Lines(offsets.b, 8 * j, b_);
    std::uint32_t a = cursor_.wait_until_full();
    std::uint32_t b = a;
    int left_in_stage = depth_;
    const auto advance = [&] {
      k -= fragment.k;
      left_in_stage -= fragment.k;
      a += k > 0 ? fragment.k * a_.k : 0;
      b += k > 0 ? fragment.k * b_.k : 0;
      if (left_in_stage > 0 || k <= 0) return;
      cursor_.leave_read();
      a = b = cursor_.wait_until_full();
      left_in_stage = depth_;
    };
    const auto read_row = [&](RowSlots<Scalar>& row, int i) {
      OBLONG_UNROLL
      for (int half = 0; half < halves; ++half) row.rows[half] = of_a[i * halves + half].read(a);
    };
    const auto read = [&](Fragments<Down, Across>& into) {
      OBLONG_UNROLL
      for (int j = 0; j < Across; ++j) into.columns[j] = of_b[j].read(b);
      OBLONG_UNROLL
      for (int i = 0; i < Down; ++i) read_row(into.rows[i], i);
    };
    const auto step = [&](Fragments<Down, Across>& now, Fragments<Down, Across>& next) {
      advance();
      if (sets == 2) read(next);
      OBLONG_UNROLL
      for (int i = 0; i < Down; ++i) {
        OBLONG_UNROLL
        for (int j = 0; j < Across; ++j) {
          step_.add(&sums[i][4 * j], now.rows[i], now.columns[j]);
          if (sets == 1 && i + 1 == Down) next.columns[j] = of_b[j].read(b);
        }
        if (sets == 1) read_row(next.rows[i], i);
      }
    };
    Fragments<Down, Across> fragments[sets];
    read(fragments[0]);
    OBLONG_NO_UNROLL
    do {
      step(fragments[0], fragments[sets - 1]);
      if (sets == 2 && k <= 0) break;
      if (sets == 2) step(fragments[sets - 1], fragments[0]);
    } while (k > 0);
    cursor_.leave_read();
  }

  DmmaStep<Scalar> step_;
  const ChunkSteps &a_, &b_;
  int depth_;
  RingCursor& cursor_;
};

}  // namespace oblong::detail
