// A chunk of some lines of floats in shared memory. It lies as the operand does, along k or across
// the lines, so that its copies are wide. Swizzles keep the readers of both free of bank conflicts.
#pragma once

#include "arch/async_copy.hpp"
#include "kernels/common/tile_scheduler.hpp"
#include "kernels/scaled_fp16/sizes.hpp"

namespace oblong::detail {

/// How an operand is copied.
struct CopyWay {
  template <class Scalar>
  explicit CopyWay(const Input<Scalar>& input)
      : along_k(runs_along_k(input)),
        vectors((along_k ? input.k_stride : input.line_stride) == 1 &&
                is_vec128_aligned(input.data) &&
                ((along_k ? input.line_stride : input.k_stride) | input.batch_stride) %
                        Vec128<Scalar>::size ==
                    0) {}

  bool along_k, vectors;
};

/// `Lines` is 64 or 128.
template <class Scalar, int Lines>
class alignas(128) RawChunk {
  static constexpr int reals = reals_in<Scalar>;

 public:
  static constexpr int depth = fp16_chunk / reals;

  /// Starts to copy the input's first chunk, with zeros beyond its edges. Called by a warpgroup.
  OBLONG_DEVICE void start_copy(const InputTile<Scalar>& input, CopyWay way, int thread) {
    constexpr int wide = Vec128<Scalar>::size;
    // A vector must not cross an edge.
    if (way.along_k) {
      way.vectors&& lesser(input.k, depth) % wide == 0 ? copy<true, wide>(input, thread)
                                                       : copy<true, 1>(input, thread);
    } else {
      way.vectors&& input.lines % wide == 0 ? copy<false, wide>(input, thread)
                                            : copy<false, 1>(input, thread);
    }
  }

  OBLONG_DEVICE void read_line(bool along_k, int line, float (&values)[fp16_chunk]) const {
    if (along_k) {
      OBLONG_UNROLL
      for (int k = 0; k < fp16_chunk; k += 4)
        read<4>(moved<true>(offset<true>(line, 0), 0, k), values + k);
    } else {
      OBLONG_UNROLL
      for (int k = 0; k < fp16_chunk; k += reals)
        read<reals>(moved<false>(offset<false>(line, 0), 0, k), values + k);
    }
  }

  /// For read_fragment, of a lane's first line. A real one is even.
  OBLONG_DEVICE static int fragment_offset(bool along_k, int line, int lane) {
    return along_k ? offset<true>(line, lane % 4 * 4) : offset<false>(line, lane % 4 * 4);
  }

  /// Four values of each 16 along k, from a complex line or from two neighbouring real ones.
  template <bool AlongK>
  OBLONG_DEVICE void read_fragment(int first, float (&lines)[2 / reals][8]) const {
    OBLONG_UNROLL
    for (int i = 0; i < 8; ++i) {
      const int k = i / 4 * 16 + i % 4;
      if constexpr (AlongK) {
        OBLONG_UNROLL
        for (int line = 0; line < 2 / reals; ++line) {
          if (i % 4 == 0) read<4>(moved<true>(first, line, k), lines[line] + i);
        }
      } else if constexpr (reals == 2) {
        if (i % 2 == 0) read<2>(moved<false>(first, 0, k), lines[0] + i);
      } else {
        float both[2];
        read<2>(moved<false>(first, 0, k), both);
        lines[0][i] = both[0];
        lines[1][i] = both[1];
      }
    }
  }

 private:
  static constexpr int swizzled_bits = 127;

  /// In bytes, and `k` counts reals.
  template <bool AlongK>
  OBLONG_DEVICE static constexpr int offset(int line, int k) {
    if (AlongK) {
      const int swizzle = (line ^ line >> 1 ^ line >> 3) % 2 * 4 + (line >> 1 & 2) + line % 2;
      return (line * fp16_chunk + k) * 4 ^ swizzle * 16;
    }
    return (k / reals * Lines + line) * reals * 4 + k % reals * 4 ^ k / 4 % 4 * 32;
  }

  /// The offset so many lines and reals further, if adding them carries no bit. The swizzles are
  /// linear in the bits, so a constant distance costs one instruction at most.
  template <bool AlongK>
  OBLONG_DEVICE static constexpr int moved(int first, int lines, int k) {
    const int distance = offset<AlongK>(lines, k);
    return (first ^ (distance & swizzled_bits)) + (distance & ~swizzled_bits);
  }

  template <int Count>
  OBLONG_DEVICE void read(int at, float* to) const {
    const auto values = read_shared<CopyVector<float, Count>>(shared_address(cells_) + at);
    OBLONG_UNROLL
    for (int i = 0; i < Count; ++i) to[i] = values.at[i];
  }

  // Neighbouring threads take neighbours in memory: x runs that way, and y the other.
  template <bool AlongK, int Width>
  OBLONG_DEVICE void copy(const InputTile<Scalar>& input, int thread) {
    constexpr int threads_along_x = (AlongK ? depth : Lines) / Width;
    constexpr int step = warpgroup_size / threads_along_x;
    // The warpgroup that copies has few registers.
    const int rank = afresh(thread) & (warpgroup_size - 1);
    const int x = rank % threads_along_x * Width;
    const int y = rank / threads_along_x;
    const Index x_stride = Width > 1 ? 1 : AlongK ? input.k_stride : input.line_stride;
    const Index y_stride = AlongK ? input.line_stride : input.k_stride;
    const int left =
        x < (AlongK ? input.k : input.lines) ? (AlongK ? input.lines : input.k) - y : 0;
    const Scalar* from = input.data + x * x_stride + y * y_stride;
    const int first = static_cast<int>(shared_address(cells_)) +
                      (AlongK ? offset<true>(y, x * reals) : offset<false>(x, y * reals));
    OBLONG_UNROLL
    for (int i = 0; i < (AlongK ? Lines : depth); i += step) {
      start_copy_or_zeros<Width * sizeof(Scalar)>(
          i < left, moved<AlongK>(first, AlongK ? i : 0, AlongK ? 0 : i * reals), from);
      from = opaque(from + step * y_stride);
    }
  }

  float cells_[Lines * fp16_chunk];
};

}  // namespace oblong::detail
