// Rounds an operand to integers in its lines' units, and writes their planes.
#pragma once

#include "kernels/residues/lines.hpp"
#include "kernels/residues/moduli.hpp"

namespace oblong::detail {

template <class Scalar>
struct PackResidues : StreamingKernel<is_complex<Scalar> ? 2 : 3> {
  using Converter = ToResidues<is_complex<Scalar>>;
  using Reader = LineReader<Scalar>;

  Lines<Scalar> lines;
  Converter converter;

  [[nodiscard]] int teams() const { return Reader::teams(lines); }

  OBLONG_DEVICE void operator()(const CudaTeam& team) const {
    // Backwards, since the cache still holds what the norms read last.
    const Reader reader(lines, team.league_size() - 1 - team.league_rank(), team.team_rank());
    const double level = lines.levels[reader.line];
    const double scale = 1 / lines.units[reader.line];
    const double scales[] = {scale, lines.input.conjugate ? -scale : scale};
    uint4* const mine = lines.block_of(0, reader.slot / lines.block_lines) +
                        reader.quarter * lines.block_lines + reader.slot % lines.block_lines;
    int count = 0;
    reader.for_each_step([&](int first, const auto& values) {
      std::uint64_t biased[Reader::run][Converter::parts];
      OBLONG_UNROLL
      for (int i = 0; i < Reader::run; ++i) {
        bool reaches = false;
        OBLONG_UNROLL
        for (int part = 0; part < Converter::parts; ++part) {
          reaches = reaches || fabs(values[i].at[part]) >= level;
          biased[i][part] = llrint(values[i].at[part] * scales[part]) + integer_bias;
        }
        count += reaches ? 1 : 0;
      }
      write(biased, mine + first / 16 * lines.block_lines);
    });
    count = sum_of_four_lanes(count);
    if (reader.quarter == 0) atomicAdd(lines.counts + reader.line, count);
  }

 private:
  OBLONG_DEVICE void write(const std::uint64_t (&biased)[Reader::run][Converter::parts],
                           uint4* to) const {
    const Index plane_size = lines.blocks * lines.block_size();
    OBLONG_UNROLL
    for (int plane = 0; plane < Converter::planes; ++plane, to += plane_size) {
      const auto word = [&](int i) {
        return joined_bytes(
            converter.residue(biased[i], plane), converter.residue(biased[i + 1], plane),
            converter.residue(biased[i + 2], plane), converter.residue(biased[i + 3], plane));
      };
      *to = {word(0), word(4), word(8), word(12)};
    }
  }
};

}  // namespace oblong::detail
