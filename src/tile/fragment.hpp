// Loads 16 lines by 16 values of k into a warp, in the order that the tensor cores take them.
#pragma once

#include "tile/pieces.hpp"
#include "tile/tiling.hpp"

namespace oblong::detail {

inline constexpr int fragment_size = 16;

/// How neighbours along one direction of an operand can be loaded.
enum class Access { vector, contiguous, strided };

/// Whether quads that start at multiples of four are aligned, given that they are contiguous.
template <class Operand>
OBLONG_DEVICE bool has_aligned_quads(const Operand& operand, Index across_stride) {
  return is_quad_aligned(operand.data) && (across_stride | operand.batch_stride) % 4 == 0;
}

OBLONG_DEVICE Access access_along_k(const Input<float>& input) {
  if (input.k_stride != 1) return Access::strided;
  return has_aligned_quads(input, input.line_stride) ? Access::vector : Access::contiguous;
}

/// A lane's part of a fragment: four values of k from each of two lines.
struct RawFragment {
  Quad<float> lines[2];

  OBLONG_DEVICE Pieces split(TinyWatch& watch) const {
    Pieces pieces;
    OBLONG_UNROLL
    for (int pair = 0; pair < 4; ++pair) {
      const Quad<float>& line = lines[pair % 2];
      pieces.set(pair, line.at[pair / 2 * 2], line.at[pair / 2 * 2 + 1], watch);
    }
    return pieces;
  }
};

class FragmentLoader {
 public:
  FragmentLoader() = default;

  /// A line beyond the window repeats its last one. Those sums are never stored, and the loads
  /// then need no checks across k.
  OBLONG_DEVICE FragmentLoader(const Window<float>& window, int first_line, int second_line,
                               int lane)
      : k_stride_(window.k_stride), first_k_(lane % 4 * 4) {
    const float* first = window.data + first_k_ * k_stride_;
    lines_[0] = first + lesser(first_line, window.lines - 1) * window.line_stride;
    lines_[1] = first + lesser(second_line, window.lines - 1) * window.line_stride;
  }

  /// Rows `row` to `row` + 15 of A.
  OBLONG_DEVICE static FragmentLoader of_rows(const Window<float>& a, int row, int lane) {
    return {a, row + lane / 4, row + lane / 4 + 8, lane};
  }

  /// The 16 values from `k` on, all inside the window.
  template <Access Way>
  OBLONG_DEVICE RawFragment load(int k) const {
    const Index stride = Way == Access::strided ? k_stride_ : 1;
    RawFragment raw;
    OBLONG_UNROLL
    for (int line = 0; line < 2; ++line) {
      const float* first = lines_[line] + k * stride;
      if constexpr (Way == Access::vector) {
        raw.lines[line] = read_only_quad(first);
      } else {
        OBLONG_UNROLL
        for (int i = 0; i < 4; ++i) raw.lines[line].at[i] = read_only(first + i * stride);
      }
    }
    return raw;
  }

  /// The 16 values from `k` on, with zeros from `end` on.
  template <Access Way>
  OBLONG_DEVICE RawFragment load_until(int k, int end) const {
    if (k + fragment_size <= end) return load<Way>(k);
    const Index stride = Way == Access::strided ? k_stride_ : 1;
    RawFragment raw{};
    OBLONG_UNROLL
    for (int i = 0; i < 8; ++i) {
      read_only_if(k + i % 4 < end - first_k_, lines_[i / 4] + (k + i % 4) * stride,
                   raw.lines[i / 4].at[i % 4]);
    }
    return raw;
  }

  /// One fragment after another from `k` on, with zeros from `end` on.
  template <int Count>
  OBLONG_DEVICE void load_all(RawFragment (&raw)[Count], int k, int end, Access way) const {
    if (way == Access::vector) {
      load_all_by<Access::vector>(raw, k, end);
    } else if (way == Access::contiguous) {
      load_all_by<Access::contiguous>(raw, k, end);
    } else {
      load_all_by<Access::strided>(raw, k, end);
    }
  }

  OBLONG_DEVICE void skip(int k, Access way) {
    const Index distance = way == Access::strided ? k * k_stride_ : k;
    lines_[0] += distance;
    lines_[1] += distance;
  }

 private:
  template <Access Way, int Count>
  OBLONG_DEVICE void load_all_by(RawFragment (&raw)[Count], int k, int end) const {
    OBLONG_UNROLL
    for (int i = 0; i < Count; ++i) raw[i] = load_until<Way>(k + i * fragment_size, end);
  }

  const float* lines_[2];
  Index k_stride_;
  int first_k_;
};

}  // namespace oblong::detail
