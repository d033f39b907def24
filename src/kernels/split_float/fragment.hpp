// Loads 16 lines by 16 values of k into a warp, in the order that the tensor cores take them. A
// complex line counts as a real one of twice the length, with real and imaginary parts interleaved.
#pragma once

#include "arch/aligned_array.hpp"
#include "kernels/common/complex_rows.hpp"
#include "kernels/common/tile_scheduler.hpp"
#include "kernels/split_float/components.hpp"

namespace oblong::detail {

inline constexpr int fragment_size = 16;

/// How neighbours along one direction of an operand can be loaded. `strided_pairs` takes a complex
/// number at once, and `row_pairs` a value of each of two neighbouring rows.
enum class Access { vector, contiguous, strided, strided_pairs, row_pairs };

template <class Scalar>
inline constexpr Access strided_access =
    is_complex<Scalar> ? Access::strided_pairs : Access::strided;

template <class Scalar>
OBLONG_DEVICE Access access_along_k(const Input<Scalar>& input) {
  if (input.k_stride != 1) return strided_access<Scalar>;
  if (has_aligned_arrays<4 / reals_in<Scalar>>(input.data,
                                               input.line_stride | input.batch_stride)) {
    return Access::vector;
  }
  return is_complex<Scalar> ? Access::strided_pairs : Access::contiguous;
}

/// As access_along_k, but with pairs of rows where A lies that way.
template <class Scalar>
OBLONG_DEVICE Access access_to_a(const Problem<Scalar>& problem) {
  const Input<Scalar>& a = problem.a;
  const Access along_k = access_along_k(a);
  const bool pairs = !is_complex<Scalar> && along_k == Access::strided && a.line_stride == 1 &&
                     has_aligned_arrays<2>(a.data, a.k_stride | a.batch_stride | problem.shape.m);
  return pairs ? Access::row_pairs : along_k;
}

/// The k_stride of a complex input tile holds only between real parts, which is all that loaders
/// use.
template <class Scalar>
OBLONG_DEVICE InputTile<float> as_floats(const InputTile<Scalar>& input) {
  return {reinterpret_cast<const float*>(input.data),
          input.line_stride * reals_in<Scalar>,
          input.k_stride,
          input.lines,
          input.k * reals_in<Scalar>,
          input.conjugate};
}

/// A lane's part of a fragment: four values of k from each of two lines.
struct RawFragment {
  Vec128<float> lines[2];

  OBLONG_DEVICE Components split(TinyWatch& watch) const {
    Components components;
    OBLONG_UNROLL
    for (int pair = 0; pair < 4; ++pair) {
      const Vec128<float>& line = lines[pair % 2];
      components.set(pair, line.at[pair / 2 * 2], line.at[pair / 2 * 2 + 1], watch);
    }
    return components;
  }
};

/// Splits fragments of A.
template <class Scalar>
class RowSplitter {
 public:
  OBLONG_DEVICE explicit RowSplitter(const Problem<Scalar>& problem) : complex_rows_(problem) {}

  OBLONG_DEVICE Components split(const RawFragment& raw, TinyWatch& watch) const {
    if constexpr (is_complex<Scalar>) {
      Components components;
      OBLONG_UNROLL
      for (int pair = 0; pair < 4; pair += 2) {
        components.set(pair, raw.lines[0].at[pair], raw.lines[0].at[pair + 1], watch);
        OBLONG_UNROLL
        for (auto& pairs : components.pairs) complex_rows_.expand(pairs[pair], pairs[pair + 1]);
      }
      return components;
    } else {
      return raw.split(watch);
    }
  }

 private:
  ComplexRows complex_rows_;
};

class FragmentLoader {
 public:
  FragmentLoader() = default;

  /// A line beyond the input tile repeats its last one. Those sums are never stored, and the loads
  /// then need no checks across k.
  OBLONG_DEVICE FragmentLoader(const InputTile<float>& input, int first_line, int second_line,
                               int lane)
      : k_stride_(input.k_stride), first_k_(lane % 4 * 4) {
    const float* first = input.data + first_k_ * k_stride_;
    lines_[0] = first + lesser(first_line, input.lines - 1) * input.line_stride;
    lines_[1] = first + lesser(second_line, input.lines - 1) * input.line_stride;
  }

  /// A fragment's rows of A, from `row` on.
  template <class Scalar>
  OBLONG_DEVICE static FragmentLoader of_rows(const InputTile<Scalar>& a, int row, int lane) {
    return {as_floats(a), row + lane / 4, row + lane / 4 + 8, lane};
  }

  /// The same, but a lane's two rows are neighbours. A has an even number of them.
  template <class Scalar>
  OBLONG_DEVICE static FragmentLoader of_row_pairs(const InputTile<Scalar>& a, int row, int lane) {
    const int first = lesser(row + lane / 4 * 2, a.lines - 2);
    return {as_floats(a), first, first + 1, lane};
  }

  /// The 16 values from `k` on, all inside the input tile.
  template <Access Way>
  OBLONG_DEVICE RawFragment load(int k) const {
    const Index stride = stride_for(Way);
    RawFragment raw;
    if constexpr (Way == Access::row_pairs) {
      OBLONG_UNROLL
      for (int i = 0; i < 4; ++i)
        read_only_pair(lines_[0] + (k + i) * stride, raw.lines[0].at[i], raw.lines[1].at[i]);
    }
    OBLONG_UNROLL
    for (int line = 0; line < 2; ++line) {
      const float* first = lines_[line] + k * stride;
      if constexpr (Way == Access::vector) {
        raw.lines[line] = read_only_vec128(first);
      } else if constexpr (Way == Access::strided_pairs) {
        read_only_pair(first, raw.lines[line].at[0], raw.lines[line].at[1]);
        read_only_pair(first + 2 * stride, raw.lines[line].at[2], raw.lines[line].at[3]);
      } else if constexpr (Way != Access::row_pairs) {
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
    const Index stride = stride_for(Way);
    RawFragment raw{};
    OBLONG_UNROLL
    for (int i = 0; i < 8; ++i) {
      const int part = Way == Access::strided_pairs ? i % 2 : 0;
      read_only_if(k + i % 4 < end - first_k_, lines_[i / 4] + (k + i % 4 - part) * stride + part,
                   raw.lines[i / 4].at[i % 4]);
    }
    return raw;
  }

  /// One fragment after another from `k` on, with zeros from `end` on.
  template <class Scalar, int Count>
  OBLONG_DEVICE void load_all(RawFragment (&raw)[Count], int k, int end, Access way) const {
    if (way == Access::vector) {
      load_all_by<Access::vector>(raw, k, end);
    } else if (!is_complex<Scalar> && way == Access::contiguous) {
      load_all_by<Access::contiguous>(raw, k, end);
    } else {
      load_all_by<strided_access<Scalar>>(raw, k, end);
    }
  }

  OBLONG_DEVICE void skip(int k, Access way) {
    const Index distance = k * stride_for(way);
    lines_[0] += distance;
    lines_[1] += distance;
  }

 private:
  [[nodiscard]] OBLONG_DEVICE Index stride_for(Access way) const {
    return way == Access::vector || way == Access::contiguous ? 1 : k_stride_;
  }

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
