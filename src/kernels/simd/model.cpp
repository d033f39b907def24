// The model of a CPU's main loops. It only has to rank the two loops and the two ways round, and
// must not depend on how threads share the work.
#include <algorithm>
#include <cmath>

#include "kernels/common/planning/cost_model.hpp"
#include "kernels/simd/spec.hpp"

namespace oblong::detail {
namespace {

struct Registers {
  /// The reals in a scalar, the scalars in a vector, and a microkernel's rows.
  int reals, side, tallest;
  /// The cycles of a shuffle from two vectors, which AVX2 composes of three.
  double shuffle;
};

// Of a microkernel: two multiply-adds or two loads a cycle, and four until a sum is ready.
double step_cycles(double rows, double vectors) {
  return std::max({rows * vectors / 2, (rows + vectors) / 2, 4.0});
}

double panel_cycles(const Decomposition& plan, const Request& request, const Registers& registers,
                    const SimdSpec::Costs& costs) {
  const auto& [m, n, k, batch] = request.shape;
  const double vectors = rounds(real(n), registers.side);
  const double down = rounds(real(m), registers.tallest);
  const double across = rounds(vectors, simd_across);
  const bool thin = m <= widest_thin;
  const double copying = thin ? 0 : 1;
  // A square of vectors is transposed whole, however short k is.
  const double transposing =
      (2 + std::log2(registers.side)) * real(round_up(k, registers.side)) / real(k);
  const double packing = vectors * (request.b_along_k && n > 1 && k > 1 ? transposing : copying);
  const double gathering = request.a_along_k || thin ? 0 : costs.gather * down;
  const double summing =
      down * across * step_cycles(real(m) * registers.reals / down, vectors / across);
  // A single column is contiguous whichever way C lies.
  const bool contiguous =
      !request.c_down || n <= 2 || (request.alternate && m == 1) || plan.slices > 1;
  const double storing =
      real(m) * (contiguous ? 2 * vectors : costs.scattered_store * real(n) + costs.scattered_row);
  const double calls = k >= least_unstreamed_k || across > most_streamed_tiles ? down * (across + 1)
                       : across == 1                                           ? 1
                                     : across * rounds(real(m), revisited_rows);
  return real(k) * (summing + packing + gathering) +
         rounds(real(k), plan.tile.k) * (storing + calls * costs.call);
}

double dot_cycles(const Decomposition& plan, const Request& request, const Registers& registers,
                  const SimdSpec::Costs& costs) {
  const auto& [m, n, k, batch] = request.shape;
  const double down = rounds(real(m), registers.tallest);
  const double across = rounds(real(n), simd_across);
  const double sums = real(m) * real(n);
  // In elements. So few lines are mostly dense, and then take one shuffle for each other line.
  const auto copy_of = [&](Index lines, bool along_k) {
    const bool unzips = lines > 1 && lines <= most_unzipped_lines;
    const double shuffles = real(lines - 1) * registers.shuffle / registers.side / costs.dot_copy;
    return along_k ? 0 : real(lines) * (unzips ? std::min(1.0, shuffles) : 1);
  };
  const double copied = copy_of(m, request.a_along_k) * rounds(real(n), plan.tile.n) +
                        copy_of(n, request.b_along_k) * rounds(real(m), plan.tile.m);
  const double step =
      costs.dot_straddle * step_cycles(real(m) * registers.reals / down, real(n) / across);
  const double folding = 2 * sums * registers.reals + down * across * costs.call;
  return rounds(real(k), registers.side) * down * across * step +
         costs.dot_copy * real(k) * copied + rounds(real(k), plan.tile.k) * folding +
         4 * sums * plan.slices;
}

}  // namespace

SimdSpec::Costs::Costs(const Constants& from)
    : cycles_per_nanosecond(from("cycles_per_nanosecond")),
      call(from("call")),
      gather(from("gather")),
      scattered_store(from("scattered_store")),
      scattered_row(from("scattered_row")),
      dot_copy(from("dot_copy")),
      dot_straddle(from("dot_straddle")) {}

double SimdSpec::nanoseconds(const Decomposition& plan, const Params& params,
                             const Request& request, const Device& /*device*/, const Costs& costs) {
  const SimdSizes& sizes = simd_sizes[static_cast<int>(params.simd)];
  const int reals = is_complex_kind(request.scalar) ? 2 : 1;
  const Registers registers{reals, sizes.vector_bytes / bytes_of(request.scalar),
                            sizes.rows / reals, params.simd == Simd::avx2 ? 2 : 0.8};
  const auto cycles = params.loop == SimdLoop::dots ? dot_cycles : panel_cycles;
  return real(request.shape.batch) * cycles(plan, request, registers, costs) /
         costs.cycles_per_nanosecond;
}

}  // namespace oblong::detail
