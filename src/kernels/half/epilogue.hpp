// Takes a warp's sums to C through shared memory, so that its lanes store neighbours in a row.
#pragma once

#include "arch/aligned_array.hpp"
#include "arch/bf16.hpp"
#include "arch/fp16.hpp"
#include "arch/wgmma_shared.hpp"
#include "kernels/common/tile_scheduler.hpp"

namespace oblong::detail {

/// 16 rows of a tile, 8 rows by 64 columns at a time. C holds `Half`, or float.
template <class Half>
class HalfEpilogue {
 public:
  /// `first` counts elements from C's start.
  OBLONG_DEVICE HalfEpilogue(const Problem<float>& problem, bool of_half, Index first, int rows,
                             std::uint32_t staging, int lane)
      : c_(problem.c),
        epilogue_(epilogue_of(problem)),
        of_half_(of_half),
        first_(first),
        rows_(rows),
        staging_(staging),
        lane_(lane) {}

  template <int Count>
  OBLONG_DEVICE void finish(const float (&sums)[Count], int cols) const {
    Half* const halves = reinterpret_cast<Half*>(c_.data) + first_;
    if (of_half_ && !epilogue_.reads_source() && c_.col_stride == 1 && cols % 8 == 0 &&
        has_aligned_arrays<8>(halves, c_.row_stride))
      return store_rounded(sums, halves, cols);
    OBLONG_UNROLL
    for (int half = 0; half < 2; ++half) {
      OBLONG_UNROLL
      for (int col = 0; col < 2 * Count; col += width) {
        if (col >= cols) break;
        OBLONG_UNROLL
        for (int i = 0; i < width; i += 8) {
          const int first = (col + i) / 2 + 2 * half;
          write_shared(place_of(lane_ / 4, i + lane_ % 4 * 2),
                       float2{sums[first], sums[first + 1]});
        }
        sync_warp();
        const Index first = first_ + 8 * half * c_.row_stride + col * c_.col_stride;
        const int rows = lesser(rows_ - 8 * half, 8);
        of_half_ ? store(reinterpret_cast<Half*>(c_.data) + first, rows, cols - col)
                 : store(c_.data + first, rows, cols - col);
        sync_warp();
      }
    }
  }

 private:
  static constexpr int width = 64;
  using Quad = AlignedArray<float, 4>;

  /// Four rows' sums of eight columns lie in different banks.
  [[nodiscard]] OBLONG_DEVICE std::uint32_t place_of(int row, int col) const {
    return staging_ + (row * width + (col ^ row % 4 * 8)) * sizeof(float);
  }

  /// Sums that are rounded first take half the room, so a row has 128 columns.
  template <int Count>
  OBLONG_DEVICE void store_rounded(const float (&sums)[Count], Half* first, int cols) const {
    const auto unit_at = [&](int row, int unit) {
      return staging_ + row * 256 + (unit ^ row) * 16;
    };
    const int row = lane_ / 16;
    const int unit = lane_ % 16;
    first += row * c_.row_stride + 8 * unit;
    OBLONG_UNROLL
    for (int half = 0; half < 2; ++half) {
      OBLONG_UNROLL
      for (int col = 0; col < 2 * Count; col += 2 * width) {
        OBLONG_UNROLL
        for (int group = 0; group < 4; ++group) {
          std::uint32_t pairs[4];
          OBLONG_UNROLL
          for (int i = 0; i < 4; ++i) {
            const float* two = &sums[col / 2 + 16 * group + 4 * i + 2 * half];
            pairs[i] = rounded(epilogue_.alpha * two[0], epilogue_.alpha * two[1]);
          }
          store_matrices(unit_at(lane_ % 8, 4 * group + lane_ / 8), pairs);
        }
        sync_warp();
        OBLONG_UNROLL
        for (int i = 0; i < 8; i += 2) {
          const Quad eight = read_shared<Quad>(unit_at(row + i, unit));
          if (8 * half + row + i < rows_ && col + 8 * unit < cols)
            stream_array(first + (8 * half + i) * c_.row_stride + col, eight);
        }
        sync_warp();
      }
    }
  }

  template <class Element>
  OBLONG_DEVICE void store(Element* first, int rows, int cols) const {
    const bool has_quads = c_.col_stride == 1 && has_aligned_arrays<4>(first, c_.row_stride);
    if (has_quads && (cols >= width || cols % 4 == 0)) return store_quads(first, rows, cols);
    OBLONG_NO_UNROLL
    for (int row = 0; row < rows; ++row) {
      OBLONG_NO_UNROLL
      for (int i = lane_; i < lesser(cols, width); i += warp_size) {
        epilogue_.store(first[row * c_.row_stride + i * c_.col_stride],
                        read_shared<float>(place_of(row, i)));
      }
    }
  }

  /// Half a warp takes a row.
  template <class Element>
  OBLONG_DEVICE void store_quads(Element* first, int rows, int cols) const {
    const int row = lane_ / 16;
    const int col = lane_ % 16 * 4;
    const int left = col < cols ? rows - row : 0;
    Element* const at = first + row * c_.row_stride + col;
    // The loads come before the stores, so that their latencies overlap.
    Quad results[4] = {};
    if (epilogue_.reads_source()) {
      OBLONG_UNROLL
      for (int i = 0; i < 4; ++i) {
        if (2 * i < left) results[i] = load_quad(at + 2 * i * c_.row_stride);
      }
    }
    OBLONG_UNROLL
    for (int i = 0; i < 4; ++i) {
      const Quad sums = read_shared<Quad>(place_of(row + 2 * i, col));
      OBLONG_UNROLL
      for (int j = 0; j < 4; ++j) results[i].at[j] = epilogue_(sums.at[j], results[i].at[j]);
      if (2 * i < left) store_quad(at + 2 * i * c_.row_stride, results[i]);
    }
  }

  static constexpr bool is_bf16 = element_kind<Half>() == ScalarKind::bfloat16;

  OBLONG_DEVICE static std::uint32_t rounded(float first, float second) {
    return is_bf16 ? round_to_bf16(first, second) : round_to_fp16(first, second);
  }

  OBLONG_DEVICE static Quad load_quad(const float* from) {
    return *reinterpret_cast<const Quad*>(from);
  }
  OBLONG_DEVICE static Quad load_quad(const Half* from) {
    const uint2 pairs = *reinterpret_cast<const uint2*>(from);
    Quad quad{{first_of(pairs.x), second_of(pairs.x), first_of(pairs.y), second_of(pairs.y)}};
    if constexpr (!is_bf16) {
      widen_fp16(pairs.x, quad.at[0], quad.at[1]);
      widen_fp16(pairs.y, quad.at[2], quad.at[3]);
    }
    return quad;
  }

  OBLONG_DEVICE static void store_quad(float* to, const Quad& quad) { stream_array(to, quad); }
  OBLONG_DEVICE static void store_quad(Half* to, const Quad& quad) {
    const auto pair = [&](int i) { return __uint_as_float(rounded(quad.at[i], quad.at[i + 1])); };
    stream_array(to, AlignedArray<float, 2>{{pair(0), pair(2)}});
  }

  const Output<float>& c_;
  LinearCombination<float> epilogue_;
  bool of_half_;
  Index first_;
  int rows_;
  std::uint32_t staging_;
  int lane_;
};

}  // namespace oblong::detail
