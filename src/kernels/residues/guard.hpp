// Scales each line, and proves the usual error bound from it alone; docs/accuracy.md derives that.
// A line passes if five eighths of its values reach a level, which is a fixed share of their root
// mean square.
#pragma once

#include "kernels/residues/lines.hpp"
#include "kernels/residues/moduli.hpp"

namespace oblong::detail {

/// Sums the squares of each segment of a line.
template <class Scalar>
struct SumSquares : StreamingKernel<4> {
  Lines<Scalar> lines;

  [[nodiscard]] int teams() const { return LineReader<Scalar>::teams(lines); }

  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    const LineReader<Scalar> reader(lines, team.league_rank(), team.team_rank());
    double sum = 0;
    bool any = false;
    reader.for_each_step([&](int /*first*/, const auto& values) {
      OBLONG_UNROLL
      for (const auto& value : values) {
        OBLONG_UNROLL
        for (const double part : value.at) {
          sum = fma(part, part, sum);
          any = any || part != 0;
        }
      }
    });
    // Values whose squares underflow must not pass for zeros.
    sum = sum_of_four_lanes(any ? sum + 0x1p-1000 : sum);
    if (reader.quarter == 0)
      lines.squares[reader.segment * lines.padded_count() + reader.line] = sum;
  }
};

/// Chooses each line's unit and level. A warp takes eight lines.
template <class Scalar>
struct ChooseUnits : StreamingKernel<4> {
  Lines<Scalar> lines;
  /// The level over the line's norm.
  double level_share = 1 / std::sqrt(lines.k * std::min(256.0, 3 * std::sqrt(lines.k)));

  [[nodiscard]] int teams() const { return lines.padded_count() * 4 / threads; }

  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    const int line = (team.league_rank() * threads + team.team_rank()) / 4;
    double sum = 0;
#pragma unroll 4
    for (int segment = team.team_rank() % 4; segment < lines.segments(); segment += 4)
      sum += lines.squares[segment * lines.padded_count() + line];
    sum = sum_of_four_lanes(sum);
    if (team.team_rank() % 4 != 0) return;
    // Within these limits, no sum of the FP64 kernels would overflow or underflow either.
    const bool in_range = sum >= 0x1p-800 && sum <= 0x1p800;
    lines.units[line] =
        in_range ? ldexp(1.0, static_cast<int>(ceil(log2(sum) / 2 - line_norm_bits))) : 1;
    // Every value reaches a level of 0, and none reaches a NaN.
    lines.levels[line] = in_range || sum == 0 ? sqrt(sum) * level_share : NAN;
    lines.counts[line] = 0;
  }
};

/// After packing has counted the values that reach their level. A team takes a block.
template <class Scalar>
struct JudgeBlocks : StreamingKernel<4> {
  Lines<Scalar> lines;

  [[nodiscard]] int teams() const { return lines.blocks; }

  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    const int thread = team.team_rank();
    const int line = team.league_rank() * lines.block_lines + thread;
    const bool fails = thread < lines.block_lines && 8 * lines.counts[line] < 5 * lines.k;
    const bool refused = Warps<threads>{0, thread}.any(fails);
    if (thread == 0) lines.verdicts[team.league_rank()] = refused ? 1 : 0;
  }
};

}  // namespace oblong::detail
