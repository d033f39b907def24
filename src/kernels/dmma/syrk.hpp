// The inner product for a Gram matrix of doubles that is 33 to 64 wide. Each warp sums the whole
// upper triangle on the tensor cores, so an element goes from memory straight to one register. One
// team fills a multiprocessor, which leaves a quarter of the slices that panels would.
#pragma once

#include "arch/dmma.hpp"
#include "kernels/common/epilogue.hpp"
#include "kernels/dmma/sizes.hpp"

namespace oblong::detail {

/// As in SegmentedInnerProduct, the problem's batch is the second level of k, and each slice writes
/// a matrix of C's batch of its own. B is A, and nothing is written below the diagonal.
template <int Side>
class Syrk {
  static constexpr int warps = syrk_resources.threads / warp_size;
  static constexpr int groups = Side / 8;                   // of eight lines
  static constexpr int blocks = groups * (groups + 2) / 4;  // of 16 x 8, that reach the diagonal

 public:
  static constexpr int threads = syrk_resources.threads;
  static constexpr Resources resources = syrk_resources;
  /// Two accumulators of each lane, for each warp that writes and each warp that adds.
  struct SharedStorage {
    AlignedArray<double, 2> pairs[warps][warps][warp_size];
  };

  Syrk(const Problem<double>& problem, int slices)
      : problem_(problem),
        steps_per_segment_(static_cast<unsigned>(ceil_div(problem.shape.k, syrk_step))),
        steps_(static_cast<unsigned>(steps_per_segment_ * problem.shape.batch)),
        pace_(slices * warps),
        access_(access_to(problem)) {}

  template <class Member>
  OBLONG_DEVICE void operator()(const Member& team) const {
    const int warp = warp_of(team.team_rank());
    const int lane = lane_of(team.team_rank());
    const unsigned step = team.league_rank() * warps + warp;
    double sums[blocks][4] = {};
    if (access_ == Access::pairs_along_k) {
      add_steps<Access::pairs_along_k>(sums, step, lane);
    } else if (access_ == Access::sectors_across) {
      add_steps<Access::sectors_across>(sums, step, lane);
    } else {
      add_steps<Access::any>(sums, step, lane);
    }
    finish(team, sums, warp, lane);
  }

 private:
  enum class Access { any, sectors_across, pairs_along_k };

  static Access access_to(const Problem<double>& problem) {
    const Input<double>& a = problem.a;
    const auto starts_sectors = [&](Index stride) {
      const auto offsets = static_cast<std::uintptr_t>(stride | a.batch_stride) * sizeof(double);
      return (reinterpret_cast<std::uintptr_t>(a.data) | offsets) % sector_bytes == 0;
    };
    if (a.k_stride == 1 && problem.shape.k % 2 == 0 && starts_sectors(a.line_stride))
      return Access::pairs_along_k;
    return a.line_stride == 1 && starts_sectors(a.k_stride) ? Access::sectors_across : Access::any;
  }

  /// Lane 4g + t holds line g of each group, at values t and t + 4 of k, or in pairs at 2t and
  /// 2t + 1. Beyond the edges it holds 0.
  struct Step {
    double at[2][groups];
  };

  // All warps of the grid take the steps round-robin, so that they read neighbours at one time. A
  // range of k for each warp is slower, and so are prefetches.
  template <Access How>
  OBLONG_DEVICE void add_steps(double (&sums)[blocks][4], unsigned step, int lane) const {
    const Input<double>& a = problem_.a;
    const double* first = a.data + lane / 4 * a.line_stride + first_k<How>(lane) * a.k_stride;
    Step one = read<How>(first, step, lane);
    OBLONG_NO_UNROLL
    while (step < steps_) {
      const Step other = read<How>(first, step += pace_, lane);
      add(sums, one);
      if (step >= steps_) break;
      one = read<How>(first, step += pace_, lane);
      add(sums, other);
    }
  }

  template <Access How>
  OBLONG_DEVICE static int first_k(int lane) {
    return lane % 4 * (How == Access::pairs_along_k ? 2 : 1);
  }

  template <Access How>
  [[nodiscard]] OBLONG_DEVICE Step read(const double* from, unsigned step, int lane) const {
    const Input<double>& a = problem_.a;
    const unsigned segment = step / steps_per_segment_;
    const Index k = Index{step - segment * steps_per_segment_} * syrk_step;
    from += segment * a.batch_stride + k * a.k_stride;
    const int depth =
        step < steps_ ? static_cast<int>(lesser<Index>(problem_.shape.k - k, syrk_step)) : 0;
    const int lines = static_cast<int>(problem_.shape.m) - lane / 4;
    const int wanted[2] = {first_k<How>(lane) < depth ? lines : 0,
                           lane % 4 + 4 < depth ? lines : 0};
    Step values{};
    OBLONG_UNROLL
    for (int group = 0; group < groups; ++group, from = opaque(from + 8 * a.line_stride)) {
      if constexpr (How == Access::pairs_along_k) {
        if (8 * group >= wanted[0]) continue;
        const AlignedArray<double, 2> pair = read_past_cache<2>(from);
        values.at[0][group] = pair.at[0];
        values.at[1][group] = pair.at[1];
      } else {
        OBLONG_UNROLL
        for (int half = 0; half < 2; ++half) {
          if (8 * group >= wanted[half]) continue;
          const double* element = from + 4 * half * a.k_stride;
          values.at[half][group] =
              (How == Access::any ? read_only_array<1>(element) : read_past_cache<1>(element))
                  .at[0];
        }
      }
    }
    return values;
  }

  // The instruction for four values of k takes both operands where they lie. That for eight would
  // need copies, for which there are no registers. Branches between the instructions slow them, so
  // padding is multiplied too.
  OBLONG_DEVICE static void add(double (&sums)[blocks][4], const Step& step) {
    OBLONG_UNROLL
    for (const auto& x : step.at) {
      OBLONG_UNROLL
      for (int col = 0; col < groups; ++col) {
        OBLONG_UNROLL
        for (int block = 0; block < blocks; ++block) {
          const Groups at = groups_of(block);
          if (at.col == col) half_dmma(sums[block], x[at.row], x[at.row + 1], x[col]);
        }
      }
    }
  }

  struct Groups {
    int row, col;
  };

  /// Blocks are numbered along their rows, from the diagonal on.
  OBLONG_DEVICE static Groups groups_of(int block) {
    Groups first{0, block};
    OBLONG_UNROLL
    for (int row = 2; row < groups; row += 2) {
      if (first.col >= groups) first = {row, first.col - groups + row};
    }
    return first;
  }

  // Shared memory holds a few blocks of all warps at a time, and each warp adds up half a block.
  template <class Member>
  OBLONG_DEVICE void finish(const Member& team, const double (&sums)[blocks][4], int warp,
                            int lane) const {
    auto& pairs = shared_storage<SharedStorage>(team).pairs;
    const Output<double>& c = problem_.c;
    double* slice = c.data + team.league_rank() * c.batch_stride;
    static_assert(blocks % (warps / 2) == 0);
    OBLONG_NO_UNROLL
    for (int first = 0; first < blocks; first += warps / 2) {
      team.team_barrier();
      OBLONG_UNROLL
      for (int half = 0; half < 2 * blocks; ++half) {
        const double* mine = &sums[half / 2][half % 2 * 2];
        if (half / warps * warps == 2 * first)
          pairs[warp][half % warps][lane] = {{mine[0], mine[1]}};
      }
      team.team_barrier();
      const Groups block = groups_of(first + warp / 2);
      const int row = 8 * (block.row + warp % 2) + lane / 4;
      double totals[2] = {};
      OBLONG_UNROLL
      for (const auto& written : pairs) {
        const AlignedArray<double, 2> pair = written[warp][lane];
        totals[0] += pair.at[0];
        totals[1] += pair.at[1];
      }
      OBLONG_NO_UNROLL
      for (int i = 0; i < 2; ++i) {
        const int col = 8 * block.col + lane % 4 * 2 + i;
        if (row > col || col >= problem_.shape.n) continue;
        epilogue_of(problem_).store(slice[row * c.row_stride + col * c.col_stride],
                                    i == 0 ? totals[0] : totals[1]);
      }
    }
  }

  Problem<double> problem_;
  unsigned steps_per_segment_, steps_, pace_;
  Access access_;
};

}  // namespace oblong::detail
