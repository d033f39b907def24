// The two ways that a chunk of B can lie in shared memory. Each says where a thread's copies go,
// and how a lane reads its units back.
#pragma once

#include "kernels/dmma/a_loader.hpp"

namespace oblong::detail {

/// Large enough for either way.
template <class Scalar, int N>
struct alignas(128) SharedChunk {
  char bytes[row_pitch(N, sizeof(Scalar)) * dmma_chunk_k<Scalar>];
};

/// The first element of a copy.
struct Spot {
  int column, k;
};

/// Column after column. A copy takes `Width` elements along k. B may lie either way, but copies
/// that transpose it are slow.
template <class Scalar, int N, int Threads, int Width>
class ByColumns {
  static constexpr int bytes = Width * sizeof(Scalar);
  // The team sweeps over a multiple of eight columns, so that a thread's places differ by
  // constants. If it has too few threads for that, it takes each half of the chunk on its own.
  static constexpr int halves = Threads * bytes < 8 * dmma_chunk_bytes ? 2 : 1;
  static constexpr int lanes_along_k = dmma_chunk_bytes / bytes / halves;
  static constexpr int sweep = Threads / lanes_along_k;
  static_assert(sweep % 8 == 0);

 public:
  static constexpr Spot extent{1, Width};
  static constexpr int copies = (N + sweep - 1) / sweep * halves;

  /// Neighbouring threads take neighbours in memory.
  OBLONG_DEVICE static Spot first_spot(const InputTile<Scalar>& b, int thread) {
    if (Width > 1 || runs_along_k(b))
      return {thread / lanes_along_k, thread % lanes_along_k * Width};
    return {thread % 8 + thread / (8 * lanes_along_k) * 8, thread / 8 % lanes_along_k};
  }
  OBLONG_DEVICE static constexpr Spot step(int copy) {
    return {copy / halves * sweep, copy % halves * lanes_along_k * Width};
  }
  OBLONG_DEVICE static constexpr int offset(const Spot& at) {
    return unit_offset(at.column, at.k / unit_k<Scalar>) +
           at.k % unit_k<Scalar> * static_cast<int>(sizeof(Scalar));
  }

  class Reader {
   public:
    /// `column` is the lane's in the first group of eight.
    OBLONG_DEVICE Reader(int column, int lane)
        : offsets_{unit_offset(column, held_unit(lane, 0)),
                   unit_offset(column, held_unit(lane, 1))} {}

    [[nodiscard]] OBLONG_DEVICE Unit<Scalar> read(std::uint32_t stage, int half, int group) const {
      return read_shared<Unit<Scalar>>(stage + offsets_[half] + group * 8 * dmma_chunk_bytes);
    }

   private:
    int offsets_[2];
  };
};

/// Row after row. A copy takes `Width` elements of a row.
template <class Scalar, int N, int Threads, int Width>
class ByRows {
  static constexpr int bytes = sizeof(Scalar);
  static constexpr int unit = unit_k<Scalar>;  // also the groups of eight columns in 128 bytes
  // The team sweeps down a panel of 128 bytes, and if it has threads left, several panels at once.
  static constexpr int lanes_across = 128 / bytes / Width;
  static constexpr int rows = lesser(Threads / lanes_across, dmma_chunk_k<Scalar>);
  static constexpr int columns = Threads / rows * Width;
  static constexpr int sweeps = dmma_chunk_k<Scalar> / rows;

 public:
  static constexpr Spot extent{Width, 1};
  static constexpr int copies = (N + columns - 1) / columns * sweeps;

  OBLONG_DEVICE static Spot first_spot(const InputTile<Scalar>& /*b*/, int thread) {
    return {(thread % lanes_across + thread / (lanes_across * rows) * lanes_across) * Width,
            thread / lanes_across % rows};
  }
  OBLONG_DEVICE static constexpr Spot step(int copy) {
    return {copy / sweeps * columns, copy % sweeps * rows};
  }
  OBLONG_DEVICE static constexpr int offset(const Spot& at) {
    return at.k * row_pitch(N, bytes) + (at.column * bytes ^ row_swizzle(at.k, bytes));
  }

  class Reader {
   public:
    OBLONG_DEVICE Reader(int column, int lane) {
      OBLONG_UNROLL
      for (int group = 0; group < unit; ++group) {
        offsets_[group] = offset({8 * group + column, held_unit(lane, 0) * unit});
      }
    }

    [[nodiscard]] OBLONG_DEVICE Unit<Scalar> read(std::uint32_t stage, int half, int group) const {
      Unit<Scalar> values;
      OBLONG_UNROLL
      for (int i = 0; i < unit; ++i) {
        const int step = offset({group / unit * 8 * unit, held_unit(0, half) * unit + i});
        set_element<Scalar>(
            values, i,
            read_shared<AlignedArrayOf<1, Scalar>>(stage + offsets_[group % unit] + step));
      }
      return values;
    }

   private:
    int offsets_[unit];
  };
};

}  // namespace oblong::detail
