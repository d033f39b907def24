// The model of a CPU's main loops. It only has to rank the two loops and the two ways round, and
// must not depend on how threads share the work.
#include <algorithm>
#include <cmath>

#include "plan/model.hpp"

namespace oblong::detail {
namespace {

// Of entering and leaving a micro-kernel.
constexpr double call_cycles = 40;
constexpr double cycles_per_nanosecond = 2.5;

struct Registers {
  /// The reals in a scalar, the scalars in a vector, and a micro-kernel's rows.
  int parts, side, tallest;
};

// Of a micro-kernel: two multiply-adds or two loads a cycle, and four until a sum is ready.
double step_cycles(double rows, double vectors) {
  return std::max({rows * vectors / 2, (rows + vectors) / 2, 4.0});
}

double panel_cycles(const Plan& plan, const Request& request, const Registers& registers) {
  const auto& [m, n, k, batch] = request.shape;
  const double vectors = turns(real(n), registers.side);
  const double down = turns(real(m), registers.tallest);
  const double across = turns(vectors, simd_across);
  const bool thin = m <= widest_thin;
  const double copying = thin ? 0 : 1;
  const double packing =
      vectors * (request.b_along_k && n > 1 ? 2 + std::log2(registers.side) : copying);
  // Each value of k is then a cache line of its own, and often a page.
  const double gathering = request.a_along_k || thin ? 0 : 4 * down;
  const double summing =
      down * across * step_cycles(real(m) * registers.parts / down, vectors / across);
  // A single column is a run in memory whichever way C lies.
  const bool contiguous = !request.c_down || (plan.swapped && m == 1) || plan.slices > 1;
  const double storing = real(m) * (contiguous ? 2 * vectors : 3 * real(n) + 10);
  return real(k) * (summing + packing + gathering) +
         turns(real(k), plan.tile.k) * (storing + down * (across + 1) * call_cycles);
}

double dot_cycles(const Plan& plan, const Request& request, const Registers& registers) {
  const auto& [m, n, k, batch] = request.shape;
  const double down = turns(real(m), registers.tallest);
  const double across = turns(real(n), simd_across);
  const double sums = real(m) * real(n);
  const double copied = (request.a_along_k ? 0 : real(m) * turns(real(n), plan.tile.n)) +
                        (request.b_along_k ? 0 : real(n) * turns(real(m), plan.tile.m));
  // Both inputs come in whole vectors, which mostly straddle two cache lines.
  const double step = 1.2 * step_cycles(real(m) * registers.parts / down, real(n) / across);
  const double folding = 2 * sums * registers.parts + down * across * call_cycles;
  return turns(real(k), registers.side) * down * across * step + 1.5 * real(k) * copied +
         turns(real(k), plan.tile.k) * folding + 4 * sums * plan.slices;
}

}  // namespace

double modelled_nanoseconds(const Plan& plan, const Request& request) {
  const SimdSizes& sizes = simd_sizes[static_cast<int>(plan.simd)];
  const int parts = is_complex_kind(request.scalar) ? 2 : 1;
  const Registers registers{parts, sizes.vector_bytes / bytes_of(request.scalar),
                            sizes.rows / parts};
  const auto cycles = plan.size == static_cast<int>(SimdLoop::dots) ? dot_cycles : panel_cycles;
  return real(request.shape.batch) * cycles(plan, request, registers) / cycles_per_nanosecond;
}

}  // namespace oblong::detail
