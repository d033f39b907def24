// The pass before the product. From samples of each line it finds a level that most of them reach,
// which bounds |A| |B| from below, and from that how large the line's other values may be.
// docs/accuracy.md derives every constant here.
#pragma once

#include "arch/deep_scratch.hpp"
#include "kernels/scaled_fp16/pieces.hpp"

namespace oblong::detail {

/// What the guard found of one operand.
struct Findings {
  /// By block and line. For A, the most that the maxima of a row's chunks may add up to; for B, a
  /// column's unit. It is 0 for a line whose samples are all zero, which must then be zero too.
  float* lines;
  /// By block: nonzero if it is refused.
  int* verdicts;
  unsigned matrices, blocks_per_matrix;

  [[nodiscard]] OBLONG_DEVICE unsigned block(unsigned matrix, unsigned number) const {
    return matrix % matrices * blocks_per_matrix + number;
  }
  [[nodiscard]] OBLONG_DEVICE float* lines_of(unsigned block) const {
    return lines + Index{block} * fp16_block;
  }
};

/// Of one line, held by four lanes. A round takes four groups of 16 reals.
class Samples {
 public:
  /// Of a round's group, in a line of `length` reals. The groups are spread evenly over it.
  OBLONG_DEVICE static int first_of(int round, int group, int length) {
    return (4 * round + group) * (length / 16 - 1) / (4 * rounds_for(length) - 1) * 16;
  }
  OBLONG_DEVICE static int rounds_for(int length) { return (length - 1) / fp16_round_length + 1; }

  /// In every round, min(|x| / level, 1) adds up to 40 or more. It is 0 if no level was found.
  float level = INFINITY;
  /// The largest and the least of the groups' maxima.
  float most = 0, least_maximum = INFINITY;

  /// Takes four values from each group. Called by a whole warp.
  OBLONG_DEVICE void add_round(const float (&given)[16]) {
    float values[16];
    OBLONG_UNROLL
    for (int i = 0; i < 16; ++i) values[i] = fabsf(given[i]);
    float sum = 0;
    OBLONG_UNROLL
    for (int first = 0; first < 16; first += 4) {
      const float* v = values + first;
      const float maximum = max_of_four_lanes(fmaxf(fmaxf(v[0], v[1]), fmaxf(v[2], v[3])));
      most = fmaxf(most, maximum);
      least_maximum = fminf(least_maximum, maximum);
      sum += (v[0] + v[1]) + (v[2] + v[3]);
    }
    const float mean = sum_of_four_lanes(sum) / fp16_samples;
    // Beyond this range, the sums of the main loop could underflow or overflow.
    const bool in_range = mean >= 0x1p-88F && mean <= 0x1p96F;
    if (mean != mean) most = INFINITY;

    // No level is above 64 / 40 of the mean. The steps down grow, to 2^-8 of that in all.
    level = in_range ? fminf(level, 1.5F * mean) : 0;
    float step = 0.9F;
    OBLONG_NO_UNROLL
    for (int tries = 14; tries > 0; --tries, step *= 0.95F) {
      const bool holds = reaches_level(values) || level == 0;
      if (!any_in_warp(!holds)) break;
      if (!holds) level *= tries > 1 ? step : 0;
    }
  }

 private:
  // The margin covers the rounding.
  [[nodiscard]] OBLONG_DEVICE bool reaches_level(const float (&values)[16]) const {
    const float scale = __fdividef(1, level);
    float sums[4] = {};
    OBLONG_UNROLL
    for (int i = 0; i < 16; ++i) sums[i % 4] += __saturatef(values[i] * scale);
    return sum_of_four_lanes((sums[0] + sums[1]) + (sums[2] + sums[3])) > 40.01F;
  }
};

/// A team takes one block of A or of B, in one slice of k.
template <class Scalar>
class Guard {
  static constexpr int reals = reals_in<Scalar>;

 public:
  struct Operand {
    Input<Scalar> input;
    Index lines;
    Findings findings;
    /// Whether to read each block's first line whole. Samples miss a large diagonal or one large
    /// column, which would be refused only after the main loop.
    bool scans;
  };
  struct SharedStorage {
    float first_limit;
  };
  static constexpr int threads = 4 * fp16_block;
  static constexpr Resources resources{threads, sizeof(SharedStorage), 2, true};

  Operand a, b;
  Index k;
  int slice_k;
  unsigned slices;
  int* refused_count;

  [[nodiscard]] int teams() const { return static_cast<int>(blocks_of(a) + blocks_of(b)); }

  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    const int thread = team.team_rank();
    if (team.league_rank() == 0 && thread == 0) *refused_count = 0;
    const bool is_a = static_cast<unsigned>(team.league_rank()) < blocks_of(a);
    const unsigned block = team.league_rank() - (is_a ? 0 : blocks_of(a));
    const Operand operand = is_a ? a : b;
    const InputTile<Scalar> input = tile_of(operand, block, is_a ? fp16_block / reals : fp16_block);
    const int length = input.k * reals;
    // A block beyond the edge has nothing to refuse, and a short one too few samples.
    if (input.lines <= 0 || length < fp16_samples) {
      if (thread < fp16_block) operand.findings.lines_of(block)[thread] = 0;
      if (thread == 0) operand.findings.verdicts[block] = input.lines > 0;
      return;
    }

    const int line = thread / 4;
    const int rounds = Samples::rounds_for(length);
    const InputTile<Scalar> mine = input.from_line(lesser(line, input.lines - 1));
    Samples samples;
    std::uint32_t scanned = 0;  // as integers, NaNs are the largest magnitudes
    SampledValues next = load_samples(mine, 0, thread % 4);
    OBLONG_NO_UNROLL
    for (int round = 0; round < rounds; ++round) {
      // The loads of the scan and of the next round are under way during this round's search.
      float stretch[fp16_round_length / threads] = {};
      OBLONG_UNROLL
      for (int i = 0; i < fp16_round_length / threads; ++i) {
        const int at = round * fp16_round_length + i * threads + thread;
        read_only_if(operand.scans && at < length, address(input, at), stretch[i]);
      }
      const SampledValues values = next;
      if (round + 1 < rounds) next = load_samples(mine, round + 1, thread % 4);
      samples.add_round(values.at);
      OBLONG_UNROLL
      for (const float value : stretch) scanned = greater(scanned, bits_of(fabsf(value)));
    }

    const int chunks = (length - 1) / fp16_chunk + 1;
    const float unit = samples.level > 0 ? unit_for<6>(samples.level) : 0;
    const float limit =
        is_a ? samples.level * lesser(256 * chunks, 3072 * rounds) : unit * (fp16_overflow - 1);
    // The main loop has the last word. This only spares it what would fail there.
    const bool fails = samples.most > limit || (is_a && samples.least_maximum * chunks > limit);
    if (thread % 4 == 0)
      operand.findings.lines_of(block)[line] = line >= input.lines ? 0 : is_a ? limit : unit;

    float& first_limit = shared_storage<SharedStorage>(team).first_limit;
    if (thread == 0) first_limit = limit;
    const Warps<threads> all{0, thread};
    // With only zero samples, the block is far more likely sparse than zero.
    const bool has_level = all.any(samples.level > 0);
    const bool refused = all.any(fails || scanned > bits_of(first_limit)) || !has_level;
    if (thread == 0) operand.findings.verdicts[block] = refused;
  }

 private:
  struct SampledValues {
    float at[16];
  };

  // Of the input's first line, for one of its four lanes.
  OBLONG_DEVICE static SampledValues load_samples(const InputTile<Scalar>& input, int round,
                                                  int lane) {
    SampledValues values;
    const int own_first = Samples::first_of(round, lane, input.k * reals);
    OBLONG_UNROLL
    for (int group = 0; group < 4; ++group) {
      const InputTile<Scalar> from = input.from_k((from_lane(own_first, group) + 4 * lane) / reals);
      OBLONG_UNROLL
      for (int i = 0; i < 4; ++i) values.at[4 * group + i] = read_only(address(from, i));
    }
    return values;
  }

  KOKKOS_FORCEINLINE_FUNCTION static unsigned blocks_of(const Operand& operand) {
    return operand.findings.matrices * operand.findings.blocks_per_matrix;
  }

  [[nodiscard]] OBLONG_DEVICE InputTile<Scalar> tile_of(const Operand& operand, unsigned block,
                                                        int lines) const {
    const unsigned matrix = block / operand.findings.blocks_per_matrix;
    const Index line = Index{block % operand.findings.blocks_per_matrix} * lines;
    const Index first_k = Index{matrix % slices} * slice_k;
    const Input<Scalar>& in = operand.input;
    return {
        in.data + matrix / slices * in.batch_stride + line * in.line_stride + first_k * in.k_stride,
        in.line_stride,
        in.k_stride,
        static_cast<int>(lesser<Index>(lines, operand.lines - line)),
        static_cast<int>(lesser<Index>(slice_k, k - first_k)),
        false};
  }

  // Of a real in the input's first line.
  OBLONG_DEVICE static const float* address(const InputTile<Scalar>& input, unsigned at) {
    return reinterpret_cast<const float*>(input.data + at / reals * input.k_stride) + at % reals;
  }
};

}  // namespace oblong::detail
